//! Bypasses the parameters and results of regions that are only ever given one value.
//!
//! Their uses get that value instead, where it is visible. The parameter or result itself is left for
//! [`dead`](crate::dead) to remove. A loop parameter counts as unchanged if each iteration hands it back as it was.

use seedance_ir::{Block, Definition, Function, Inst, Op, Value};

use crate::support::{Structure, Target, ValueMap};

pub(crate) fn bypass(function: &mut Function, structure: &Structure) {
    let mut search = Search { function, structure, map: ValueMap::default() };
    // Inner regions come first, so that a value that only passes through one is seen to be unchanged by the outer.
    for &region in &structure.regions {
        match function[region].op {
            Op::Loop { body, continuing } => {
                search.loop_params(region, body, continuing);
                search.merged(region, function.params(continuing));
            }
            Op::Switch(cases) => function[cases].iter().for_each(|it| search.merged(region, function.params(it.block))),
            _ => {}
        }
        search.merged(region, function.results(region));
    }
    let map = search.map;
    if !map.is_empty() {
        structure.insts.iter().for_each(|&inst| map.apply(function, inst));
    }
}

struct Search<'a> {
    function: &'a Function,
    structure: &'a Structure,
    map: ValueMap,
}

impl Search<'_> {
    fn only_incoming(&self, merged: Value) -> Option<Value> {
        let incoming = self.structure.incoming(self.function, merged.as_local()?);
        let mut incoming = incoming.map(|value| self.map.resolve(value));
        incoming.next().filter(|&first| incoming.all(|other| other == first))
    }

    fn merged(&mut self, region: Inst, values: &[Value]) {
        for &merged in values {
            let only = self.only_incoming(merged);
            if let Some(only) = only.filter(|&only| self.structure.is_defined_outside(self.function, only, region)) {
                self.map.insert(merged, only);
            }
        }
    }

    fn loop_params(&mut self, region: Inst, body: Block, continuing: Block) {
        let Some((repeat, _)) = self.function.terminator(continuing) else { return };
        let repeats = self.structure.exits.to(Target::Params(continuing)).next().is_some();
        for (position, &param) in self.function.params(body).iter().enumerate() {
            let initial = self.map.resolve(self.function.args(region)[position]);
            let mut next = self.map.resolve(self.function.args(repeat)[position]);
            if next.as_local().is_some_and(|local| self.function.definition(local) == Definition::Param(continuing)) {
                next = self.only_incoming(next).unwrap_or(next);
            }
            if !repeats || next == param || next == initial {
                self.map.insert(param, initial);
            }
        }
    }
}
