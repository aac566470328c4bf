import Driver.Attempt
import Driver.Export
import Driver.Inspect
import Driver.Library
import Driver.Terms

/-! One JSON request a line on descriptor 3, one reply a line on descriptor 4. A request's number,
written to the pipe named by the first argument, cancels it. -/

open Lean Driver

unsafe def answer (request : Json) (cancel : IO.CancelToken) : IO Json := do
  match ← field String request "op" with
  | "header" => readHeader request
  | "import" => loadImports request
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

structure Running where
  number : Nat
  cancel : IO.CancelToken

partial def relayCancels (pipe : IO.FS.Handle) (running : IO.Ref Running) : IO Unit := do
  let line ← pipe.getLine
  if line.isEmpty then return
  let number := (Json.parse line >>= Json.getNat?).toOption.getD 0
  while (← running.get).number < number do IO.sleep 1
  let current ← running.get
  if current.number == number then current.cancel.set
  relayCancels pipe running

unsafe def main (arguments : List String) : IO UInt32 := do
  let requests ← IO.FS.Handle.mk "/dev/fd/3" .read
  let replies ← IO.FS.Handle.mk "/dev/fd/4" .append
  initSearchPath arguments[1]!
  let running ← IO.mkRef { number := 0, cancel := ← IO.CancelToken.new : Running }
  discard <| IO.asTask (relayCancels (← IO.FS.Handle.mk arguments[0]! .read) running) .dedicated
  repeat
    let line ← requests.getLine
    if line.isEmpty then break
    let cancel ← IO.CancelToken.new
    running.modify fun previous => { number := previous.number + 1, cancel }
    let reply ← try answer (← IO.ofExcept (Json.parse line)) cancel
      catch error => pure (Json.mkObj [("failure", toJson (toString error))])
    replies.putStrLn reply.compress
    replies.flush
  IO.Process.exit 0
