use seedance_ir::text::{self, print};

use crate::{EVERYTHING, parse};

#[test]
fn printed_text_comes_back_unchanged() {
    assert_eq!(print(&parse(EVERYTHING)), EVERYTHING);
}

#[test]
fn text_written_by_hand_is_printed_canonically() {
    let written = "
        global @unused : private f32
        entry compute @main [workgroup_size = [8u, 1u, 1u]]
        func @main() { %v = call @shade(1.0, true) -> vector<3xf32>  return }
        func @unreached() { return }
        func @shade(%x : f32, %lit : bool) -> vector<3xf32> {
          %zero = call @math.sub(%x, %x) // The type follows from the arguments.
          %s = call @math.sin(%x : f32) -> f32
          %v = make_vector [%s, %zero, 2.5e-1] : vector<3xf32>
          %d = mask_if %lit, %v, zero<vector<3xf32>> : vector<3xf32>
          if %lit { return %v }
          return %d
        }";
    let canonical = "\
entry compute @main [workgroup_size = [8u, 1u, 1u]]

func @shade(%0 : f32, %1 : bool) -> vector<3xf32> {
  %2 = call @math.sub(%0 : f32, %0 : f32) -> f32
  %3 = call @math.sin(%0 : f32) -> f32
  %4 = make_vector [%3, %2, 0.25] : vector<3xf32>
  %5 = mask_if %1, %4, vector<3xf32>(0.0, 0.0, 0.0) : vector<3xf32>
  if %1 {
    return %4
  } else {
    yield
  }
  return %5
}

func @main() {
  %0 = call @shade(1.0 : f32, true : bool) -> vector<3xf32>
  return
}
";
    assert_eq!(print(&parse(written)), canonical);
}

#[test]
fn an_error_says_where_and_what() {
    for (line, error) in [
        ("return %x", "3:8: `%x` is not defined"),
        ("call @g()", "3:6: `@g` is not defined"),
        ("%p = no_grad 1 : i32", "3:1: `%p` is already defined"),
        ("return 256_u8", "3:8: expected a value, found `256_u8`"),
        ("return vector<2xf32>(1.0)", "3:8: expected 2 parts, found 1"),
        ("return vector<2xf32>(1.0, 1)", "3:27: `1` has the wrong type"),
        ("%a = load %p : vector<5xf32>", "3:23: expected a shape like `3xf32`, found `5xf32`"),
        ("%a = call @math.sin(%p)", "3:11: `@math.sin` does not take these arguments"),
        ("%a = load %p", "3:1: 1 results are named, but 0 have a type"),
        ("é", "3:1: expected an operation, found `é`"),
    ] {
        let text = format!("entry compute @main\nfunc @main(%p : i32) {{\n{line}\n}}");
        assert_eq!(text::parse(&text).unwrap_err().to_string(), error);
    }
}

#[test]
fn nesting_has_a_limit() {
    let nested = |depth| {
        format!("entry compute @m func @m() {{ {} {} return }}", "if true {\n".repeat(depth), "yield }\n".repeat(depth))
    };
    assert_eq!(print(&parse(&nested(1023))).matches("if true").count(), 1023);
    assert_eq!(text::parse(&nested(1024)).unwrap_err().message, "regions nest at most 1023 deep");
    let deep_type = format!("global @g : private {}", "array<".repeat(100_000));
    assert_eq!(text::parse(&deep_type).unwrap_err().message, "types and constants nest at most 264 deep");
}
