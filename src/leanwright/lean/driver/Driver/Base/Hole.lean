import Driver.Base.Wire

/-! A `sorry` that Lean has reached, and the syntax around it. -/

open Lean

namespace Driver

structure Capture where
  ref : Syntax
  state : Nat
  declaration : Name
  isProof : Bool
  /-- How many goals were open, when the `sorry` is a tactic. -/
  openGoals : Nat

/-- The nodes from `stx` down to the innermost one that spans exactly `target`. -/
partial def pathTo (stx : Syntax) (target : Syntax) : List Syntax :=
  match stx, stx.getRange?, target.getRange? with
  | .node _ _ children, some outer, some inner =>
    if outer.includes inner then
      stx :: ((children.map (pathTo · target)).find? (!·.isEmpty)).getD []
    else []
  | _, _, _ => []

def Capture.json (capture : Capture) (map : FileMap) (command : Syntax) : Json :=
  let path := pathTo command capture.ref
  Json.mkObj <| spanJson map capture.ref ++ [
    ("state", toJson capture.state), ("is_proof", toJson capture.isProof),
    ("declaration", toJson (shownName capture.declaration.eraseMacroScopes)),
    ("open_goals", toJson capture.openGoals),
    ("path", toJson <| path.map fun node =>
      Json.mkObj (("kind", toJson node.getKind.toString) :: spanJson map node))]

end Driver
