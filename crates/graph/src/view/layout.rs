//! A layered drawing from left to right, after Sugiyama, Tagawa and Toda.
//!
//! Cycles are broken by a depth-first order, and each node goes as far right as its users allow. The long edges into
//! one node share a lane through the columns that they pass. Sweeps then order each column by the mean height of its
//! neighbours, and place it as near to those heights as it fits.

use petgraph::visit::{DfsPostOrder, VisitMap};
use rustc_hash::FxHashMap;

use super::View;

/// The gap after a column is wider where its edges have far to climb.
const COLUMN_GAPS: (f32, f32) = (44.0, 150.0);
const STEEPEST: f32 = 4.0;
const ROW_GAP: f32 = 9.0;
const LANE_HEIGHT: f32 = 2.0;
const SWEEPS: usize = 24;

/// There are at most this many stretches of lane for each node and edge. Further edges are drawn straight.
const LANES_PER_ITEM: usize = 8;

/// The place of a node, or of a lane within one column. `y` is its middle.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    pub(super) x: f32,
    pub(super) y: f32,
    pub(super) width: f32,
    pub(super) height: f32,
    column: usize,
}

pub(super) struct Layout {
    /// The nodes, then the lanes.
    pub(super) slots: Vec<Slot>,
    /// For each edge, the slot after its source. From there [`onward`](Self::onward) leads to its target.
    pub(super) first_hops: Vec<usize>,
    /// For each lane, the next slot.
    pub(super) onward: FxHashMap<usize, usize>,
    pub(super) width: f32,
    pub(super) height: f32,
}

impl Layout {
    /// `sizes` has the width and the height of each node.
    pub(super) fn new(view: &View, sizes: &[(f32, f32)]) -> Self {
        let slot = |(&(width, height), column)| Slot { width, height, column, ..Slot::default() };
        let slots = sizes.iter().zip(columns(view)).map(slot).collect();
        let mut layout = Self { slots, first_hops: Vec::new(), onward: FxHashMap::default(), width: 0.0, height: 0.0 };
        let links = layout.add_lanes(view);
        let mut columns = vec![Vec::new(); layout.slots.iter().map(|slot| slot.column + 1).max().unwrap_or(0)];
        layout.slots.iter().enumerate().for_each(|(index, slot)| columns[slot.column].push(index));
        layout.place_rows(&mut columns, &links);
        layout.place_columns(&columns, &links);
        layout
    }

    /// Returns the pairs of slots that a line joins.
    fn add_lanes(&mut self, view: &View) -> Vec<(usize, usize)> {
        let most_slots = (LANES_PER_ITEM + 1) * (self.slots.len() + view.graph.edge_count());
        let (mut lanes, mut links) = (FxHashMap::<_, Vec<usize>>::default(), Vec::new());
        for (from, to, edge) in view.edges() {
            // From the target leftwards.
            let lane = lanes.entry((to, edge.is_prunable)).or_insert_with(|| vec![to]);
            let passed = self.slots[to].column.saturating_sub(self.slots[from].column + 1);
            while lane.len() <= passed && self.slots.len() < most_slots {
                let (next, new) = (lane[lane.len() - 1], self.slots.len());
                self.slots.push(Slot { height: LANE_HEIGHT, column: self.slots[next].column - 1, ..Slot::default() });
                self.onward.insert(new, next);
                links.push((new, next));
                lane.push(new);
            }
            let first_hop = lane[passed.min(lane.len() - 1)];
            self.first_hops.push(first_hop);
            links.push((from, first_hop));
        }
        links
    }

    fn place_rows(&mut self, columns: &mut [Vec<usize>], links: &[(usize, usize)]) {
        let mut neighbours = vec![[Vec::new(), Vec::new()]; self.slots.len()];
        for &(left, right) in links.iter().filter(|&&(left, right)| self.slots[left].column < self.slots[right].column)
        {
            neighbours[left][1].push(right);
            neighbours[right][0].push(left);
        }
        for sweep in 0..SWEEPS {
            // Leftwards, a column follows what it leads to, and rightwards what leads to it. At the end it follows both.
            let is_leftwards = sweep % 2 == 0;
            let sides = if sweep + 6 >= SWEEPS {
                0..2
            } else if is_leftwards {
                1..2
            } else {
                0..1
            };
            for step in 0..columns.len() {
                let column = if is_leftwards { columns.len() - 1 - step } else { step };
                let wish = |&slot: &usize| {
                    let near = neighbours[slot][sides.clone()].iter().flatten();
                    let (sum, count) = near.fold((0.0, 0.0), |(sum, count), &it| (sum + self.slots[it].y, count + 1.0));
                    (if count > 0.0 { sum / count } else { self.slots[slot].y }, slot)
                };
                let mut wishes: Vec<(f32, usize)> = columns[column].iter().map(wish).collect();
                wishes.sort_by(|a, b| a.0.total_cmp(&b.0));
                columns[column] = wishes.iter().map(|&(_, slot)| slot).collect();
                self.stack(&wishes);
            }
        }
        let top = self.slots.iter().map(|slot| slot.y - slot.height / 2.0).fold(f32::INFINITY, f32::min);
        self.slots.iter_mut().for_each(|slot| slot.y -= top);
        self.height = self.slots.iter().map(|slot| slot.y + slot.height / 2.0).fold(0.0, f32::max);
    }

    /// Puts slots one below another, with the least squared distance from their wishes: pool-adjacent-violators.
    fn stack(&mut self, wishes: &[(f32, usize)]) {
        // Each pool is some slots that touch: the sum of the shifts that they wish for, and how many they are.
        let (mut pools, mut bottom) = (Vec::<(f32, f32)>::new(), 0.0);
        for &(wish, slot) in wishes {
            let slot = &mut self.slots[slot];
            (slot.y, bottom) = (bottom + slot.height / 2.0, bottom + slot.height + ROW_GAP);
            let mut pool = (wish - slot.y, 1.0);
            while let Some(above) = pools.pop_if(|above| above.0 / above.1 > pool.0 / pool.1) {
                pool = (pool.0 + above.0, pool.1 + above.1);
            }
            pools.push(pool);
        }
        let shifts = pools.into_iter().flat_map(|(sum, count)| std::iter::repeat_n(sum / count, count as usize));
        wishes.iter().zip(shifts).for_each(|(&(_, slot), shift)| self.slots[slot].y += shift);
    }

    /// The nodes of a column are equally wide, so that no edge passes behind one.
    fn place_columns(&mut self, columns: &[Vec<usize>], links: &[(usize, usize)]) {
        let (mut x, mut gaps) = (0.0, vec![COLUMN_GAPS.0; columns.len()]);
        for (left, right) in links.iter().map(|&(left, right)| (self.slots[left], self.slots[right])) {
            gaps[left.column] = ((left.y - right.y).abs() / STEEPEST).clamp(gaps[left.column], COLUMN_GAPS.1);
        }
        for (column, gap) in columns.iter().zip(gaps).filter(|(column, _)| !column.is_empty()) {
            let width = column.iter().map(|&slot| self.slots[slot].width).fold(0.0, f32::max);
            column.iter().for_each(|&slot| (self.slots[slot].x, self.slots[slot].width) = (x, width));
            (self.width, x) = (x + width, x + width + gap);
        }
    }
}

/// The column of each node. Each stage has columns of its own.
fn columns(view: &View) -> Vec<usize> {
    let graph = &view.graph;
    let (mut search, mut order) = (DfsPostOrder::empty(graph), Vec::new());
    for start in graph.node_indices() {
        if search.discovered.is_visited(&start) {
            continue;
        }
        search.move_to(start);
        order.extend(std::iter::from_fn(|| search.next(graph)));
    }
    // How many columns of its stage are to the right of each node. An edge to a node that has none yet closes a cycle.
    let (mut heights, mut stage_widths) = (vec![None; order.len()], std::collections::BTreeMap::new());
    for node in order {
        let users = graph.neighbors(node).filter(|&user| graph[user].stage == graph[node].stage);
        let least = usize::from(graph[node].kind != super::NodeKind::Output);
        let height =
            users.filter_map(|user| heights[user.index()]).fold(least, |most: usize, it: usize| most.max(it + 1));
        heights[node.index()] = Some(height);
        let width: &mut usize = stage_widths.entry(graph[node].stage as u8).or_default();
        *width = (height + 1).max(*width);
    }
    let end_of = |stage| stage_widths.range(..=stage as u8).map(|(_, width)| width).sum::<usize>();
    graph.node_weights().zip(heights).map(|(node, height)| end_of(node.stage) - 1 - height.unwrap_or(0)).collect()
}
