//! Sparse textures, and a shader that asks what is resident.

use seedance_vulkan::{Page, PagePool, Sampler, SparseTexture, TextureBuilder};

use super::*;

/// Each probe is a texel and a level, and becomes whether it is resident and, if so, its value.
fn probe() -> Blob<'static> {
    let source = "#version 450
        #extension GL_ARB_sparse_texture2 : require
        layout(binding = 0) uniform sampler2D terrain;
        layout(binding = 1) buffer Probes { ivec4 probes[]; };
        void main() {
            ivec4 probe = probes[gl_WorkGroupID.x];
            vec4 texel;
            bool resident = sparseTexelsResidentARB(sparseTexelFetchARB(terrain, probe.xy, probe.z, texel));
            probes[gl_WorkGroupID.x] = ivec4(resident ? int(round(texel.r * 255.0)) : -1);
        }";
    compute_blob("probe", source, "")
}

fn terrain() -> TextureBuilder {
    let shape = Shape::D2 { width: 512, height: 512 };
    Texture::builder("terrain", vk::Format::R8G8B8A8_UNORM, shape, ImageUse::SAMPLED).levels(10)
}

/// Debian's lavapipe lacks the features, and a GPU has them.
#[test]
fn a_missing_feature_is_named() {
    on_device(|device| {
        let pipeline = Pipeline::builder(&probe()).build(device).map(drop);
        let texture = SparseTexture::new(&PagePool::new(device, 1), terrain()).map(drop);
        for (result, feature) in [(pipeline, "shaderResourceResidency"), (texture, "sparseResidencyImage2D")] {
            if device.has_feature(feature) { result? } else { refused(result, feature) }
        }
        let huge = compute_blob(
            "huge",
            "#version 450\nlayout(local_size_x = 1024, local_size_y = 1024) in; void main() {}",
            "",
        );
        refused(Pipeline::builder(&huge).build(device), "workgroups of [1024, 1024, 1], which `huge` needs");
        Ok(())
    });
}

#[test]
fn pages_come_and_go_and_the_tail_stays() {
    seedance_tests::on_newer_lavapipe(|| {
        on_device(|device| {
            let (pool, pipeline) = (PagePool::new(device, 3), Pipeline::builder(&probe()).build(device)?);
            let sparse = SparseTexture::new(&pool, terrain())?;
            assert_eq!(sparse.page_extent(), [128, 128, 1]);
            // Lavapipe has no mip tail, so there the last level is a page. Elsewhere an unprobed one stands in.
            let level = if sparse.first_tail_level() == 10 { 9 } else { 1 };
            sparse.update(&[Page { level, layer: 0, at: [0; 3] }], &[])?;
            let pages = [(0, 0, 0), (0, 3, 1), (1, 1, 0)].map(|(level, x, y)| Page { level, layer: 0, at: [x, y, 0] });
            let fill = |page, value: u32| sparse.texture().write(sparse.region(page)?, &vec![value; 128 * 128]);
            let look = || -> Outcome<Vec<i32>> {
                let probes = [[5, 5, 0, 0], [400, 130, 0, 0], [200, 5, 1, 0], [0, 0, 9, 0]];
                let probes = Buffer::with(device, "probes", &probes, BufferUse::STORAGE_BUFFER, Placement::ReadBack)?;
                let group = pipeline.group(0).bind("terrain", (sparse.texture(), Sampler::default()));
                let mut commands = Commands::new(device)?;
                commands.bind_pipeline(&pipeline)?;
                commands.bind_group(&group.bind("Probes", &probes).build()?, &[])?;
                commands.dispatch([4, 1, 1])?;
                commands.submit()?;
                Ok(probes.read::<[i32; 4]>()?.iter().map(|probe| probe[0]).collect())
            };
            sparse.texture().write(sparse.texture().region(9, 0), &[99u32])?;
            assert_eq!(look()?, [-1, -1, -1, 99]);

            sparse.update(&pages[..2], &[])?;
            fill(pages[0], 10)?;
            fill(pages[1], 20)?;
            assert_eq!(look()?, [10, 20, -1, 99]);
            refused(sparse.update(&pages, &[]), "`terrain` needs 1 more pages, and its pool has 0");
            refused(sparse.update(&[Page { at: [4, 0, 0], ..pages[0] }], &[]), "`terrain` has no Page");

            sparse.update(&pages[2..], &pages[..1])?;
            fill(pages[2], 30)?;
            assert_eq!(look()?, [-1, 20, 30, 99]);
            sparse.update(&[], &pages[1..2])?;
            assert_eq!((pages.map(|page| sparse.is_resident(page)), pool.available()), ([false, false, true], 1));
            drop(sparse);
            assert_eq!(pool.available(), 3);
            Ok(())
        });
    });
}
