//! The static cost of a shader.

use seedance::stats::{Cost, StageCosts};

use super::{setting, source};

const SHADER: &str = "
    layout(binding = 0) uniform sampler2D map;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec3 color;
    float fetch(vec2 at) { return texture(map, at).r; }
    void main() {
        vec2 both = uv * 2.0;
        [[semantic(SHADOW)]] float shadow = sqrt(fetch(both) + fetch(both.yx));
        [[semantic(EMISSION)]] vec3 glow = both.xxy * 3.0;
        color = glow;
        if (shadow < 1.0) color *= shadow;
    }";

fn costs(settings: &str) -> StageCosts {
    setting(settings).stats(&[source("a.frag", SHADER)]).unwrap().stages()[0].clone()
}

fn counts(cost: Cost) -> [u64; 4] {
    [cost.arithmetic, cost.lookups, cost.branches, cost.longest_chain]
}

#[test]
fn a_tag_has_the_work_that_serves_it_alone() {
    let costs = costs("");
    assert_eq!(counts(costs.whole), [2 + 2 + 3 + 1 + 3, 2, 1, 5]);
    assert_eq!([counts(costs.by_tag["SHADOW"]), counts(costs.by_tag["EMISSION"])], [[2, 2, 0, 3], [3, 0, 0, 1]]);
}

#[test]
fn what_is_set_costs_nothing() {
    let (before, after) = (costs(""), costs("SHADOW=1"));
    assert_eq!((counts(after.whole), counts(after.by_tag["SHADOW"])), ([2 + 3, 0, 0, 2], [0; 4]));
    assert_eq!((before.whole.most_live, after.whole.most_live), (2 + 1 + 4, 3));
}
