# shellcheck shell=bash
# Sourced by scripts that need a lavapipe with mesh shaders, ray queries and sparse images, which Debian's lacks.

newer_lavapipe_prefix() {
    echo "${SEEDANCE_LAVAPIPE:-${XDG_CACHE_HOME:-$HOME/.cache}/seedance/lavapipe}"
}

# Installs it, with a loader, a validation layer and SPIR-V tools of the same age, where the tests look for it.
install_newer_lavapipe() {
    local prefix
    prefix=$(newer_lavapipe_prefix)
    PATH=$prefix/bin:$PATH
    if [ -f "$prefix/lib/libvulkan_lvp.so" ] && [ -f "$prefix/lib/libVkLayer_khronos_validation.so" ] &&
        [ -x "$prefix/bin/spirv-val" ]; then
        return
    fi
    if ! command -v micromamba >/dev/null; then
        echo "error: some tests need Mesa 26's lavapipe, and micromamba, which installs it, was not found" >&2
        echo "help: install micromamba, or set SEEDANCE_LAVAPIPE to a conda environment that has" >&2
        echo "      mesa-lavapipe, libvulkan-loader, spirv-tools and vulkan-validation-layers" >&2
        return 1
    fi
    echo "Installing lavapipe in $prefix" >&2
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge \
        'mesa-lavapipe>=26' libvulkan-loader spirv-tools vulkan-validation-layers
}
