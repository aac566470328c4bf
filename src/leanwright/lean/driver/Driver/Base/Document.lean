import Driver.Audit
import Driver.Base.Header
import Driver.Capture
import Driver.Skip

/-! The open file: its commands, each with the state before it. -/

open Lean Elab

namespace Driver

structure Point where
  parser : Parser.ModuleParserState
  state : Command.State

structure Elaborated where
  before : Point
  after : Point
  unfinishedBefore : NameSet
  states : Array Nat
  json : Json

structure Document where
  fileName : String
  imported : Command.State
  text : String := ""
  skipsProofs : Bool := false
  commands : Array Elaborated := #[]

initialize document : IO.Ref (Option Document) ← IO.mkRef none
initialize allLinters : IO.Ref (Array Command.Linter) ← IO.mkRef #[]

def openDocument : IO Document := do
  let some opened ← document.get | throw (.userError "no file is open")
  return opened

def Document.final (opened : Document) : Command.State :=
  (opened.commands.back?.map (·.after.state)).getD opened.imported

def loadImports (importer : Json → IO (Environment × Options)) (request : Json) : IO Json := do
  let fileName ← field String request "file"
  let (env, options) ← importer request
  allLinters.set (← Command.lintersRef.get)
  document.set (some { fileName, imported := Command.mkState env {} options })
  return Json.mkObj []

/-- The heartbeat count when the linters began, so that a command is not charged for them. -/
initialize lintingBegan : IO.Ref (Option Nat) ← IO.mkRef none

def setLinting (on : Bool) : IO Unit := do
  let mark : Command.Linter := { run := fun _ => do lintingBegan.set (← IO.getNumHeartbeats) }
  let linters := #[mark] ++ (← allLinters.get)
  Command.lintersRef.set (if on then linters else #[])

def elabNext (input : Parser.InputContext) (before : Point) (lint : Bool) (cancel : IO.CancelToken) :
    IO (Elaborated × Bool) := do
  let scope := before.state.scopes.head!
  let (stx, parser, parseErrors) := Parser.parseCommand input
    { env := before.state.env, options := scope.opts, currNamespace := scope.currNamespace,
      openDecls := scope.openDecls } before.parser {}
  let unfinishedBefore ← unfinishedNames.get
  let state ← IO.mkRef { before.state with infoState := { enabled := lint } }
  let context : Command.Context := {
    fileName := input.fileName, fileMap := input.fileMap, cmdPos := before.parser.pos,
    snap? := none, cancelTk? := cancel }
  lintingBegan.set none
  let began ← IO.getNumHeartbeats
  let (_, holes) ← recordingHoles state <|
    (withLogging (Command.elabCommandTopLevel stx) context state).toBaseIO
  let heartbeats := ((← lintingBegan.get).getD (← IO.getNumHeartbeats) - began) / 1000
  if ← cancel.isSet then throw (.userError "cancelled")
  let state ← state.get
  let json := Json.mkObj <| spanJson input.fileMap stx ++ [
    ("kind", toJson stx.getKind.toString), ("namespace", toJson scope.currNamespace.toString),
    ("from", positionJson (input.fileMap.toPosition before.parser.pos)),
    ("heartbeats", toJson heartbeats),
    ("holes", toJson (holes.map (·.json input.fileMap stx))),
    ("messages", toJson (← messagesJson (parseErrors ++ state.messages)))]
  let after := { parser, state := { state with messages := {}, infoState := {}, traceState := {} } }
  return ({ before, after, unfinishedBefore, states := holes.map (·.state), json },
    Parser.isTerminalCommand stx)

partial def elabFrom (input : Parser.InputContext) (point : Point) (lint : Bool)
    (cancel : IO.CancelToken) (done : Array Elaborated := #[]) : IO (Array Elaborated) := do
  let (command, isLast) ← elabNext input point lint cancel
  if isLast then return done.push command
  elabFrom input command.after lint cancel (done.push command)

/-- The leading commands that an edit leaves as they were. Parsing looks ahead, so the command
after each must be untouched too. -/
def Document.reusable (opened : Document) (text : String) : Array Elaborated :=
  let changedAt := opened.text.firstDiffPos text
  (opened.commands.takeWhile (·.after.parser.pos < changedAt)).pop

def openText (request : Json) (cancel : IO.CancelToken) : IO Json := do
  let opened ← openDocument
  let text ← field String request "text"
  let skipsProofs := flag request "skip_proofs"
  let input := Parser.mkInputContext text opened.fileName
  let (_, parser, _) ← Parser.parseHeader input
  let kept := if skipsProofs == opened.skipsProofs then opened.reusable text else #[]
  let first := { parser, state := { opened.imported with
    scopes := opened.imported.scopes.map fun scope =>
      { scope with opts := if skipsProofs then skippingOptions scope.opts else scope.opts } } }
  let keptStates := Std.HashSet.ofArray (kept.flatMap (·.states))
  states.modify (·.filter fun id _ => keptStates.contains id)
  document.set (some { opened with text, skipsProofs, commands := kept })
  unfinishedNames.set <|
    if kept.isEmpty then {} else (opened.commands[kept.size]?.map (·.unfinishedBefore)).getD {}
  skipping.set skipsProofs
  setLinting !skipsProofs
  let commands ← elabFrom input ((kept.back?.map (·.after)).getD first) (!skipsProofs) cancel kept
  document.set (some { opened with text, skipsProofs, commands })
  return Json.mkObj [("commands", toJson (commands.map (·.json)))]

def listModules : IO Json := do
  let env := (← openDocument).imported.env
  let modules ← env.header.moduleNames.mapIdxM fun index name => do
    return Json.arr #[toJson name.toString, toJson (env.header.moduleData[index]!.constNames.size)]
  return Json.mkObj [("modules", toJson modules)]

def Document.command (opened : Document) (request : Json) : IO Elaborated := do
  let index ← field Nat request "command"
  let some command := opened.commands[index]? | throw (.userError s!"no command {index}")
  return command

/-- Elaborates `text`, proofs and all, in the place of one command. The open file stays as it is. -/
def elabInstead (request : Json) (cancel : IO.CancelToken) : IO Json := do
  let opened ← openDocument
  let { before, .. } ← opened.command request
  let above := String.fromUTF8! (opened.text.toUTF8.extract 0 before.parser.pos.byteIdx)
  let text := above ++ (← field String request "text")
  let scopes := before.state.scopes.map fun scope =>
    { scope with opts := scope.opts.setBool `debug.skipKernelTC false |>.setBool `warn.sorry true }
  let lint := flag request "lint"
  skipping.set false
  setLinting lint
  let commands ← elabFrom (Parser.mkInputContext text opened.fileName)
    { before with state.scopes := scopes } lint cancel
  let results ← commands.mapM fun command => do
    unless flag request "audit" do return command.json
    return command.json.mergeObj (.mkObj (← auditJson command.before.state.env command.after.state.env))
  return Json.mkObj [("commands", toJson results)]

end Driver
