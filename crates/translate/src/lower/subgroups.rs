//! The subgroup operations that naga has.

use naga::CollectiveOperation::{ExclusiveScan, InclusiveScan, Reduce};
use naga::{CollectiveOperation, Direction, Expression, GatherMode, Handle, Statement, SubgroupOperation};
use seedance_ir::intrinsic::Subgroup;
use seedance_ir::{Scalar, Value, Vote};

use super::Expr;
use super::body::Body;
use crate::refusal::{Outcome, refuse};

impl Body<'_, '_> {
    pub(super) fn vote(&mut self, vote: Vote, predicate: Value, ty: Handle<naga::Type>) -> Outcome<Expr> {
        let op = match vote {
            Vote::Any => Subgroup::Any,
            Vote::All => Subgroup::All,
            Vote::AllEqual => Subgroup::AllEqual,
        };
        self.subgroup(op, &[predicate], ty)
    }

    pub(super) fn subgroup(&mut self, op: Subgroup, args: &[Value], ty: Handle<naga::Type>) -> Outcome<Expr> {
        let unknown = || refuse("this subgroup operation");
        let Some(&first) = args.first() else { return unknown() };
        let (argument, is_bool) = (self.value(first)?, self.numeric_of(first)?.scalar == Scalar::Bool);
        let lane = args.get(1).map(|&lane| self.value(lane)).transpose()?;
        if op == Subgroup::Ballot {
            let result = self.result(Expression::SubgroupBallotResult);
            self.push(Statement::SubgroupBallot { result, predicate: Some(argument) });
            return Ok(result);
        }
        if is_bool && !matches!(op, Subgroup::All | Subgroup::Any) {
            return unknown();
        }
        let result = self.result(Expression::SubgroupOperationResult { ty });
        self.push(match (collective(op), gather(op, lane)) {
            (Some((collective_op, op)), _) => {
                Statement::SubgroupCollectiveOperation { op, collective_op, argument, result }
            }
            (_, Some(mode)) => Statement::SubgroupGather { mode, argument, result },
            (None, None) => return unknown(),
        });
        Ok(result)
    }
}

fn collective(op: Subgroup) -> Option<(CollectiveOperation, SubgroupOperation)> {
    Some(match op {
        Subgroup::All => (Reduce, SubgroupOperation::All),
        Subgroup::Any => (Reduce, SubgroupOperation::Any),
        Subgroup::Add => (Reduce, SubgroupOperation::Add),
        Subgroup::Mul => (Reduce, SubgroupOperation::Mul),
        Subgroup::Min => (Reduce, SubgroupOperation::Min),
        Subgroup::Max => (Reduce, SubgroupOperation::Max),
        Subgroup::And => (Reduce, SubgroupOperation::And),
        Subgroup::Or => (Reduce, SubgroupOperation::Or),
        Subgroup::Xor => (Reduce, SubgroupOperation::Xor),
        Subgroup::InclusiveAdd => (InclusiveScan, SubgroupOperation::Add),
        Subgroup::InclusiveMul => (InclusiveScan, SubgroupOperation::Mul),
        Subgroup::ExclusiveAdd => (ExclusiveScan, SubgroupOperation::Add),
        Subgroup::ExclusiveMul => (ExclusiveScan, SubgroupOperation::Mul),
        _ => return None,
    })
}

fn gather(op: Subgroup, lane: Option<Expr>) -> Option<GatherMode> {
    Some(match op {
        Subgroup::BroadcastFirst => GatherMode::BroadcastFirst,
        Subgroup::Broadcast => GatherMode::Broadcast(lane?),
        Subgroup::Shuffle | Subgroup::BroadcastDynamic => GatherMode::Shuffle(lane?),
        Subgroup::ShuffleXor => GatherMode::ShuffleXor(lane?),
        Subgroup::ShuffleUp => GatherMode::ShuffleUp(lane?),
        Subgroup::ShuffleDown => GatherMode::ShuffleDown(lane?),
        Subgroup::QuadBroadcast => GatherMode::QuadBroadcast(lane?),
        Subgroup::QuadSwapHorizontal => GatherMode::QuadSwap(Direction::X),
        Subgroup::QuadSwapVertical => GatherMode::QuadSwap(Direction::Y),
        Subgroup::QuadSwapDiagonal => GatherMode::QuadSwap(Direction::Diagonal),
        _ => return None,
    })
}
