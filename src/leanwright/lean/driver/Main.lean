import Driver.Attempt
import Driver.Base.Serve
import Driver.Export
import Driver.Inspect
import Driver.Library
import Driver.Terms

/-! Plain mode serves each request below whose line compiles there, so keep one to a line. -/

open Lean Driver

unsafe def answer (request : Json) (cancel : IO.CancelToken) : IO Json := do
  match ← field String request "op" with
  | "header" => readHeader request
  | "import" => loadImports importHeader request
  | "open" => openText request cancel
  | "elab" => elabInstead request cancel
  | "parse" => parseText request cancel
  | "attempt" => attempt request cancel
  | "release" => release request
  | "describe" => describeGoal request cancel
  | "show" => showGoal request cancel
  | "constants" => describeConstants request cancel
  | "modules" => listModules
  | "theorems" => listTheorems request
  | "fit" => fitTheorems request cancel
  | "types" => showTypes request
  | "code" => constantCode request cancel
  | "claim" => claimCode request cancel
  | "negate" => negateGoal request cancel
  | "conjecture" => conjecture request cancel
  | "assume" => assumeLemmas request cancel
  | "print" => printGoal request cancel
  | "terms" => goalTerms request cancel
  | "export" => exportModule request
  | "ending_in" => constantsEndingIn request
  | "compile" => compile request
  | "inspect" => inspect request
  | other => throw (.userError s!"unknown request {other}")

unsafe def main : List String → IO UInt32 := serve answer
