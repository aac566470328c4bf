import Lean

/-! JSON in and out. A position is `[line, column]`, with columns in code points.

Plain mode needs every module of this folder, so they use only what has long been stable in Lean. -/

open Lean

namespace Driver

def field (α) [FromJson α] (request : Json) (key : String) : IO α :=
  IO.ofExcept (request.getObjValAs? α key)

def flag (request : Json) (key : String) : Bool :=
  (request.getObjValAs? Bool key).toOption.getD false

def positionJson (position : Position) : Json := toJson #[position.line, position.column]

def spanJson (map : FileMap) (stx : Syntax) : List (String × Json) :=
  let start := stx.getPos?.getD 0
  [("start", positionJson (map.toPosition start)),
   ("stop", positionJson (map.toPosition (stx.getTailPos?.getD start)))]

/-- The name as its author writes it. -/
def shownName (name : Name) : String := (privateToUserName name).toString

def lastComponent (name : Name) : Name := name.eraseMacroScopes.components.getLastD .anonymous

def localConstants (env : Environment) : Array ConstantInfo :=
  env.constants.foldStage2 (fun found _ info => found.push info) #[]

/-- Unlike `ConstantInfo.value?`, it gives proofs and opaque values in every Lean version. -/
def valueOf? : ConstantInfo → Option Expr
  | .defnInfo { value, .. } | .thmInfo { value, .. } | .opaqueInfo { value, .. } => value
  | _ => none

def messagesJson (log : MessageLog) : BaseIO (Array Json) :=
  (log.toArray.filter (!·.isSilent)).mapM fun message => do
    return Json.mkObj [
      ("severity", toJson message.severity), ("kind", toJson message.kind.toString),
      ("start", positionJson message.pos),
      ("stop", positionJson (message.endPos.getD message.pos)),
      ("text", toJson (← message.data.toString))]

end Driver
