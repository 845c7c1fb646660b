//! Which stages link, and what they must agree on.

use seedance::{Source, Stage};

use super::{TRIANGLE, compiler, source};

fn empty(stage: &str) -> Source {
    source(stage, "EXT_mesh_shader", &format!("{} void main() {{}}", if stage == "mesh" { TRIANGLE } else { "" }))
}

#[track_caller]
fn refusal(sources: &[Source]) -> String {
    compiler().compile_pipeline(sources).unwrap_err().errors().next().unwrap().message().to_owned()
}

#[test]
fn a_pipeline_for_rays_may_repeat_a_stage_and_shares_its_bindings() {
    let with = |stage, uniforms: &str| source(stage, "EXT_ray_tracing", &format!("{uniforms} void main() {{}}"));
    let (scene, sky) = ("uniform accelerationStructureEXT scene;", "uniform sampler2D sky;");
    let sources = [with("rgen", scene), with("rmiss", sky), with("rmiss", &format!("{sky} {scene}"))];
    let shaders = compiler().auto_bind_uniforms(true).compile_pipeline(&sources).unwrap();
    assert_eq!(
        shaders.iter().map(|it| it.stage()).collect::<Vec<_>>(),
        [Stage::RayGeneration, Stage::Miss, Stage::Miss]
    );
    let binding = |at: usize, name| shaders[at].reflection().binding(name).unwrap().binding;
    assert_eq!([binding(0, "scene"), binding(1, "sky"), binding(2, "scene"), binding(2, "sky")], [0, 1, 0, 1]);
}

#[test]
fn stages_of_different_kinds_of_pipeline_do_not_link() {
    assert_eq!(refusal(&["vert", "mesh"].map(empty)), "a pipeline cannot have both vertex and mesh shaders");
    assert_eq!(refusal(&["rgen", "vert"].map(empty)), "a pipeline cannot have both vertex and ray generation shaders");
    assert_eq!(refusal(&["task", "frag"].map(empty)), "the pipeline has no mesh shader");
}

#[test]
fn meshes_must_agree_on_their_payload_and_on_what_is_per_primitive() {
    let with = |stage, text: &str| source(stage, "EXT_mesh_shader", text);
    let mesh = with(
        "mesh",
        &format!(
            "{TRIANGLE} taskPayloadSharedEXT uint count; layout(location = 0) perprimitiveEXT out float shade[];
        void main() {{ SetMeshOutputsEXT(3, count); shade[0] = 1.0; }}"
        ),
    );
    let task = with("task", "taskPayloadSharedEXT vec2 count; void main() {}");
    assert_eq!(refusal(&[task, mesh.clone()]), "the task shader's payload has another type");
    assert_eq!(refusal(&[empty("task"), mesh.clone()]), "the task shader has no payload");
    let fragment = with("frag", "layout(location = 0) in float shade; void main() { gl_FragDepth = shade; }");
    assert_eq!(refusal(&[mesh, fragment]), "the mesh shader puts out another type at location 0");
}
