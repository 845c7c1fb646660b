//! Fills the structs of `compile_dir`, and has the shaders read them.

use std::array::from_fn;

use seedance_vulkan::{Device, Dispatch, Resource, Resources, Shader};

use crate::Result;
use crate::shaders::{read_back_comp as read_back, step_comp as step, types};

/// Gives 1, 2, 3 and so on, so that no two fields are alike.
#[derive(Default)]
struct Counter(u16);

impl Counter {
    fn next<T: From<u16>>(&mut self) -> T {
        self.0 += 1;
        self.0.into()
    }

    fn vector<T: From<u16>, const N: usize>(&mut self) -> [T; N] {
        from_fn(|_| self.next())
    }

    fn particle(&mut self) -> step::Particle {
        step::Particle { position: self.vector(), is_alive: self.next(), size: self.vector(), ..Default::default() }
    }
}

/// `into` adds whatever padding an element has in its layout, so this serves for both.
macro_rules! sea {
    ($count:ident, $sea:ty) => {{
        let mut sea = <$sea>::default();
        sea.depth = $count.next();
        for wave in &mut sea.waves {
            wave.phases = $count.vector::<f32, 2>().map(Into::into);
            wave.turn = from_fn(|_| $count.vector::<f32, 2>()).map(Into::into);
        }
        sea
    }};
}

fn slot(binding: types::Binding) -> (u32, u32) {
    (binding.set, binding.binding)
}

pub(crate) fn read_back_every_field(device: &Device) -> Result {
    use read_back::bindings;

    let mut count = Counter::default();
    let uniforms = read_back::Uniforms {
        r#type: count.next(),
        points: from_fn(|_| count.vector().into()),
        basis: from_fn(|_| count.vector().into()),
        skew: from_fn(|_| count.vector()).into(),
        switches: count.vector(),
        sea: sea!(count, read_back::Sea),
        grid: from_fn(|_| count.vector::<u32, 2>().map(Into::into)),
        foo_bar_2: count.next(),
        foo_bar: count.next(),
        ..Default::default()
    };
    let storage = read_back::Storage {
        sea: sea!(count, read_back::Sea2),
        self_: count.vector(),
        r#loop: count.next(),
        skews: from_fn(|_| from_fn(|_| count.vector()).into()),
        ..Default::default()
    };
    // The two shaders have `Particle` in one layout, so it is one type.
    let storage = storage.to_bytes_with(&[count.particle(), count.particle()]);
    let normals = read_back::Normals::default().to_bytes_with(&[count.vector().into(), count.vector().into()]);
    let pushed = read_back::Pushed { cell: count.vector(), ..Default::default() };

    let resources = Resources::new()
        .bind(slot(bindings::UNIFORMS), Resource::uniform_buffer(&uniforms.to_bytes()))
        .bind(slot(bindings::STORAGE), Resource::storage_buffer(&storage))
        .bind(slot(bindings::NORMALS), Resource::storage_buffer(&normals))
        .bind(slot(bindings::NUMBERS), Resource::storage_buffer(&vec![0.0f32; count.0.into()]))
        .push_constants(&pushed.to_bytes());
    let output = device.run(&Dispatch::new(Shader::new(read_back::SPIRV).entry(read_back::ENTRY_POINT)), &resources)?;
    assert_eq!(output.read::<f32>(slot(bindings::NUMBERS)), Some((1..=count.0).map(f32::from).collect()));
    println!("the shader read back all {} numbers", count.0);
    Ok(())
}

pub(crate) fn step_particles(device: &Device) -> Result {
    let at = |y, is_alive| step::Particle { position: [0.0, y, 0.0], is_alive, ..Default::default() };
    let before = [at(1.0, 1), at(2.0, 0), at(3.0, 1)];
    let bytes = step::Particles { speed: 0.5, ..Default::default() }.to_bytes_with(&before);

    let groups = (before.len() as u32).div_ceil(step::WORKGROUP_SIZE[0]);
    let particles = slot(step::bindings::PARTICLES);
    let resources = Resources::new().bind(particles, Resource::storage_buffer(&bytes));
    let output = device.run(&Dispatch::new(Shader::new(step::SPIRV)).groups([groups, 1, 1]), &resources)?;
    let after = step::Particles::array_from_bytes(&output.read(particles).ok_or("the buffer was not read back")?);
    assert_eq!(after, [at(1.5, 1), at(2.0, 0), at(3.5, 1)]);
    println!("the living particles moved");
    Ok(())
}
