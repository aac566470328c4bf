import Driver.Base.Wire

/-! Reads a file's header, and imports it in the way that every Lean version offers. -/

open Lean Elab

namespace Driver

def inputOf (request : Json) : IO Parser.InputContext :=
  return Parser.mkInputContext (← field String request "text")
    ((request.getObjValAs? String "file").toOption.getD "<input>")

def readHeader (request : Json) : IO Json := do
  let input ← inputOf request
  let (header, parser, messages) ← Parser.parseHeader input
  let stx : Syntax := header
  let imports := (headerToImports header).map fun entry => by
    first | exact toJson entry | exact Json.mkObj [("module", toJson entry.module)]
  let isModule := (stx.find? fun token => token.isAtom && token.getAtomVal == "module").isSome
  return Json.mkObj [
    ("header", Json.mkObj [("imports", toJson imports), ("isModule", toJson isModule)]),
    ("stop", positionJson (input.fileMap.toPosition (stx.getTailPos?.getD 0))),
    ("body", positionJson (input.fileMap.toPosition parser.pos)),
    ("messages", toJson (← messagesJson messages))]

/-- Lean finds modules by its search path, so those built elsewhere must be linked into a `folder`. -/
def withModulesOf (setup : Json) (action : IO α) : IO α := do
  let before ← searchPathRef.get
  match setup.getObjValAs? String "folder" with
  | .ok folder => searchPathRef.set (⟨folder⟩ :: before)
  | .error _ => if flag setup "relocated" then throw (.userError "needs a folder")
  try action finally searchPathRef.set before

unsafe def importByPath (request : Json) : IO (Environment × Options) := do
  let setup ← field Json request "setup"
  let input ← inputOf request
  let (header, _, _) ← Parser.parseHeader input
  enableInitializersExecution
  for library in ← field (Array String) setup "dynlibs" do loadDynlib library
  let options := (← field LeanOptions setup "options").toOptions
  let importing := options.setBool `Elab.inServer (flag request "ranges")
  let name ← field Name setup "name"
  let process (plugins : Json) : IO (Environment × MessageLog) := by
    first
    | exact IO.ofExcept (fromJson? plugins) >>= (processHeader header importing {} input 1024 · true name)
    | exact IO.ofExcept (fromJson? plugins) >>= (processHeader header importing {} input 1024 · true)
  let (env, messages) ← withModulesOf setup (process (← field Json setup "plugins"))
  if let some error := messages.toList.find? (·.severity == .error) then
    throw (.userError (← error.data.toString))
  return (env.setMainModule name, ← Language.Lean.reparseOptions options)

end Driver
