import Driver.Base.Document
import Driver.Compat

/-! What repair needs of the open file as a whole: its `.olean`, and the names in its scope. -/

open Lean

namespace Driver

/-- Unlike `lean`, writes one even if the file has errors. What failed stays admitted. -/
def exportModule (request : Json) : IO Json := do
  let opened ← openDocument
  if opened.skipsProofs then throw (.userError "the file was opened without its proofs")
  writeModule opened.final.env (← field String request "out")
  return Json.mkObj []

/-- The constants whose last component, in lower case, is one of `endings`. -/
def constantsEndingIn (request : Json) : IO Json := do
  let endings := Std.HashSet.ofArray (← field (Array String) request "endings")
  let env := withoutExports (← openDocument).final.env
  let found := env.toKernelEnv.constants.fold (init := #[]) fun found name _ =>
    match name with
    | .str _ last => if endings.contains last.toLower then found.push (shownName name) else found
    | _ => found
  return Json.mkObj [("names", toJson found)]

end Driver
