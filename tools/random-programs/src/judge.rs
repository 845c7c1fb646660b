//! Takes packs through the sides, and turns a fault into a small shader.

use std::{io, slice};

use seedance::Validation;

use crate::code::Code;
use crate::driver::Driver;
use crate::pack::Pack;
use crate::shrink::shrink;
use crate::sides::{Fault, Macro, Side, Subject};
use crate::{data, glslc};

pub(crate) struct Judge {
    pub(crate) sides: Vec<Side>,
    pub(crate) driver: Driver,
    pub(crate) validation: Validation,
    /// For every build of ours but the plain one.
    pub(crate) planted: Option<Macro>,
    /// Of a program, in statements.
    pub(crate) size: usize,
}

type Faults = Vec<(Side, Fault)>;

/// A side's fault on one program, or on a pack if none of its programs has it alone.
pub(crate) struct Finding {
    pub(crate) pack: Pack,
    pub(crate) side: Side,
    pub(crate) fault: Fault,
}

impl Judge {
    /// A side has agreed on every program that has no finding for it or for the reference.
    pub(crate) fn judge(&self, packs: &[Pack]) -> io::Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for (pack, faults) in packs.iter().zip(self.faults(packs, &self.sides)?) {
            findings.extend(self.isolate(pack, faults)?);
        }
        Ok(findings)
    }

    /// Tries each program alone, since one that stops a side keeps it from running the others.
    fn isolate(&self, pack: &Pack, mut faults: Faults) -> io::Result<Vec<Finding>> {
        let finding = |pack: &Pack, (side, fault)| Finding { pack: pack.clone(), side, fault };
        let mut findings = Vec::new();
        if !faults.is_empty() && pack.program_count() > 1 {
            let failed = Vec::from_iter(faults.iter().map(|(side, _)| *side));
            let sides = if failed == [Side::REFERENCE] { &self.sides } else { &failed };
            let singles = pack.singles(self.size);
            for (single, faults) in singles.iter().zip(self.faults(&singles, sides)?) {
                findings.extend(faults.into_iter().map(|fault| finding(single, fault)));
            }
            faults.retain(|(side, _)| findings.iter().all(|found| found.side != *side));
        }
        findings.extend(faults.into_iter().map(|fault| finding(pack, fault)));
        Ok(findings)
    }

    /// Those of each pack.
    fn faults(&self, packs: &[Pack], sides: &[Side]) -> io::Result<Vec<Faults>> {
        let mut modules = if sides.contains(&Side::Glslc) { glslc::compile(packs)? } else { Vec::new() }.into_iter();
        let faults = |pack| match (Subject::new(pack, self.validation, self.planted.as_ref()), modules.next()) {
            (Ok(subject), theirs) => self.try_sides(&subject, sides, theirs),
            (Err(fault), _) => Ok(vec![(Side::REFERENCE, fault)]),
        };
        packs.iter().map(faults).collect()
    }

    fn try_sides(&self, subject: &Subject, sides: &[Side], mut theirs: Option<glslc::Module>) -> io::Result<Faults> {
        let mut faults = Faults::new();
        for &side in sides {
            let words = match side {
                Side::Interpreter(build) => {
                    faults.extend(subject.interpret(build).err().map(|fault| (side, fault)));
                    continue;
                }
                Side::Device(build) => subject.build(build).map(|shader| shader.words().to_vec()),
                Side::Glslc => theirs.take().expect("glslc has run").map_err(Fault::failed),
            };
            let outcome = match words {
                Ok(words) => subject.compare(self.driver.run(&words, subject.inputs())?),
                Err(fault) => Err(fault),
            };
            faults.extend(outcome.err().map(|fault| (side, fault)));
        }
        Ok(faults)
    }

    /// The smallest shader found that has such a fault on the same side.
    pub(crate) fn reduce(&self, Finding { pack, side, fault }: &Finding) -> Pack {
        let with = |code: Code| Pack { seeds: pack.seeds.clone(), target: pack.target, code };
        with(shrink(pack.code.clone(), |code| self.has_fault(&with(code.clone()), *side, fault).unwrap_or_default()))
    }

    fn has_fault(&self, pack: &Pack, side: Side, sought: &Fault) -> io::Result<bool> {
        // Starting the validator takes longer than all the rest.
        let validation = if matches!(sought, Fault::Differs(_)) { Validation::Off } else { self.validation };
        let subject = match Subject::new(pack, validation, self.planted.as_ref()) {
            Ok(subject) => subject,
            Err(fault) => return Ok(side == Side::REFERENCE && fault.is_like(sought)),
        };
        let theirs = if side == Side::Glslc { glslc::compile(slice::from_ref(pack))?.pop() } else { None };
        Ok(self.try_sides(&subject, &[side], theirs)?.iter().any(|(_, fault)| fault.is_like(sought)))
    }

    /// The shader, with its inputs and each side's fault in comments at the end.
    pub(crate) fn describe(&self, pack: &Pack) -> io::Result<String> {
        let mut notes = vec![format!("seeds {:?} at size {}, for Vulkan {}", pack.seeds, self.size, pack.target)];
        if let Ok(subject) = Subject::new(pack, Validation::Off, self.planted.as_ref()) {
            let inputs = subject.inputs();
            notes.extend(inputs.fields.iter().map(|field| format!("{} = {}", field.name, field.read(&inputs.buffers))));
            notes.extend(inputs.constants.iter().map(|(_, name, value)| format!("{name} = {}", data::text(*value))));
        }
        let faults = self.faults(slice::from_ref(pack), &self.sides)?.concat();
        notes.extend(faults.iter().map(|(side, fault)| format!("{side} {fault}")));
        let comments: String = notes.iter().flat_map(|note| note.lines()).map(|line| format!("// {line}\n")).collect();
        Ok(pack.code.indented() + &comments)
    }
}
