import Driver.Base.Wire

/-! One JSON request a line on descriptor 3, one reply a line on descriptor 4. A request's number,
written to the pipe named by the first argument, cancels it. -/

open Lean

namespace Driver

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

def serve (answer : Json → IO.CancelToken → IO Json) (arguments : List String) : IO UInt32 := do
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

end Driver
