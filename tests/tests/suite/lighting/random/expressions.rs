//! Random expressions. None has a side effect.

use super::algebra::{self, Operation};
use super::lanewise::{ARITHMETIC, BUILT_INS, Lanewise, ROUNDING};
use super::machine::{Code, Expression, Place};
use super::program::Generator;
use super::types::Type::{self, Int, Matrix, Record, Vector};
use super::types::{FLOAT, Variable};

impl Generator {
    pub(super) fn expression(&mut self, ty: Type, depth: u32) -> Expression {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty) };
        match (self.random.below(20), ty) {
            (0, _) | (_, Int) => self.leaf(ty),
            (1, _) => {
                let (condition, a, b) = (self.condition(), self.expression(ty, depth), self.expression(ty, depth));
                let text = format!("({} ? {} : {})", condition.text, a.text, b.text);
                Code::new(text, move |m| if (condition.run)(m) { (a.run)(m) } else { (b.run)(m) })
            }
            (2..=6, Vector(lanes)) => self.lanewise(ARITHMETIC, lanes, depth),
            (7..=13, Vector(lanes)) => self.lanewise(BUILT_INS, lanes, depth),
            (14..=17, Vector(lanes)) => {
                let operation = algebra::giving_vector(&mut self.random, lanes);
                self.apply(ty, operation, ROUNDING, depth)
            }
            (18, Vector(lanes)) => {
                let from = 2 + self.random.below(3);
                let vector = self.expression(Vector(from), depth + 1);
                self.swizzle(vector, from, lanes)
            }
            (2..=14, Matrix(columns, rows)) => {
                let operation = algebra::giving_matrix(&mut self.random, columns, rows);
                self.apply(ty, operation, ROUNDING, depth)
            }
            _ => self.construct(ty, |this, part| this.expression(part, depth)),
        }
    }

    pub(super) fn condition(&mut self) -> Code<bool> {
        let (value, bound) = (self.leaf(FLOAT), self.literal(FLOAT));
        let text = format!("{} < {}", value.text, bound.text);
        Code::new(text, move |m| {
            let difference = (value.run)(m)[0] - (bound.run)(m)[0];
            m.kink(difference) < 0.0
        })
    }

    /// A number below `count` that is not known when compiling.
    pub(super) fn dynamic_index(&mut self, count: usize) -> Code<usize> {
        if let Some(Variable { name, addresses, .. }) = self.counters.last().cloned()
            && self.random.one_in(2)
        {
            return Code::new(format!("{name} % {count}"), move |m| m.memory[addresses[0]] as usize % count);
        }
        let value = self.leaf(FLOAT);
        Code::new(format!("int(abs({}) * 3.0 + 0.3) % {count}", value.text), move |m| {
            let number = (value.run)(m)[0].abs() * 3.0 + 0.3;
            m.kink((number - number.round()) / 3.0);
            number as usize % count
        })
    }

    /// A random part of `variable`, at any depth, of the first type on the way that `is_wanted`.
    pub(super) fn place(
        &mut self,
        variable: &Variable,
        mut is_wanted: impl FnMut(&mut Self, Type) -> bool,
    ) -> (Place, Type) {
        let Variable { name, mut ty, addresses, .. } = variable.clone();
        let mut place = Code::new(name, move |_| addresses.clone());
        while !ty.parts().is_empty() && !is_wanted(self, ty) {
            let (parts, mut fixed) = (ty.parts(), self.random.below(ty.parts().len()));
            fixed -= usize::from(parts[fixed] == Int);
            let index = match ty != Record && self.random.one_in(3) {
                true => self.dynamic_index(parts.len()),
                false => Code::new(fixed.to_string(), move |_| fixed),
            };
            let step =
                if ty == Record { format!(".{}", Type::member_name(fixed)) } else { format!("[{}]", index.text) };
            let (whole, sizes): (_, Vec<_>) = (place.run, parts.iter().map(|part| part.size()).collect());
            place = Code::new(place.text + &step, move |m| {
                let (addresses, index) = (whole(m), (index.run)(m));
                addresses[sizes[..index].iter().sum()..][..sizes[index]].into()
            });
            ty = parts[fixed];
        }
        (place, ty)
    }

    /// A value of type `ty` that is taken from `variable`.
    pub(super) fn read(&mut self, variable: &Variable, ty: Type) -> Expression {
        let fits = |this: &mut Self, part| part == ty || matches!(part, Vector(_)) && !this.random.one_in(4);
        let (Code { text, run }, part) = self.place(variable, fits);
        let value = Code::new(text, move |m| {
            let addresses = run(m);
            m.read(&addresses)
        });
        match (part, ty) {
            (Vector(from @ 2..), Vector(lanes)) if from != lanes || self.random.one_in(4) => {
                self.swizzle(value, from, lanes)
            }
            _ if part == ty => value,
            (FLOAT, Vector(lanes)) => Code::new(format!("{ty}({})", value.text), move |m| (value.run)(m).repeat(lanes)),
            _ => self.construct(ty, Self::leaf),
        }
    }

    pub(super) fn literal(&mut self, ty: Type) -> Expression {
        if !ty.parts().is_empty() {
            return self.construct(ty, Self::literal);
        }
        let number = (self.random.between(-1.5, 1.5) * 1000.0).round() / 1000.0;
        let (text, number) = if ty == Int { ("7".into(), 7.0) } else { (format!("({number:?})"), number) };
        Code::new(text, move |_| vec![number])
    }

    /// A literal or a read. Recent variables are the likeliest, since they depend on the most.
    fn leaf(&mut self, ty: Type) -> Expression {
        if ty == Int || self.random.one_in(8) {
            return self.literal(ty);
        }
        let age = self.random.below(self.scope.len()).min(self.random.below(self.scope.len()));
        let variable = self.scope[self.scope.len() - 1 - age].clone();
        self.read(&variable, ty)
    }

    fn construct(&mut self, ty: Type, mut make: impl FnMut(&mut Self, Type) -> Expression) -> Expression {
        let types = match ty {
            FLOAT => vec![FLOAT],
            Vector(lanes @ 3..) if self.random.one_in(2) => vec![Vector(2), Vector(lanes - 2)],
            _ => ty.parts(),
        };
        let parts: Vec<_> = types.into_iter().map(|part| make(self, part)).collect();
        let texts: Vec<_> = parts.iter().map(|part| part.text.as_str()).collect();
        Code::new(format!("{ty}({})", texts.join(", ")), move |m| parts.iter().flat_map(|part| (part.run)(m)).collect())
    }

    fn swizzle(&mut self, vector: Expression, from: usize, count: usize) -> Expression {
        let lanes: Vec<_> = (0..count).map(|_| self.random.below(from)).collect();
        let text = format!("{}.{}", vector.text, lanes.iter().map(|&lane| &"xyzw"[lane..=lane]).collect::<String>());
        Code::new(text, move |m| {
            let numbers = (vector.run)(m);
            lanes.iter().map(|&lane| numbers[lane]).collect()
        })
    }

    fn lanewise(&mut self, rows: &'static [Lanewise], lanes: usize, depth: u32) -> Expression {
        let (row, has_scalars) = (self.random.pick(rows), self.random.one_in(2));
        let types: Vec<_> = (0..3)
            .filter(|position| row.template.contains(&format!("#{position}")))
            .map(|position| if has_scalars && row.scalars.contains(&position) { FLOAT } else { Vector(lanes) })
            .collect();
        let operation = Operation::new(row.template, &types, move |m, arguments| {
            let at = |lane: usize| std::array::from_fn(|i| arguments.get(i).map_or(0.0, |all| all[lane % all.len()]));
            (0..lanes).map(|lane| (row.lane)(m, at(lane))).collect()
        });
        self.apply(Vector(lanes), operation, row.error, depth)
    }

    fn apply(&mut self, ty: Type, operation: Operation, error: f64, depth: u32) -> Expression {
        let arguments: Vec<_> = operation.arguments.iter().map(|&ty| self.expression(ty, depth)).collect();
        let mut text = operation.template.replace("#T", &ty.to_string());
        for (position, argument) in arguments.iter().enumerate() {
            text = text.replace(&format!("#{position}"), &argument.text);
        }
        Code::new(text, move |m| {
            let values: Vec<_> = arguments.iter().map(|argument| (argument.run)(m)).collect();
            (operation.meaning)(m, &values).into_iter().map(|number| m.result(number, error)).collect()
        })
    }
}
