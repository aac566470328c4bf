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

def readHeader (request : Json) : IO Json := do
  let input := Parser.mkInputContext (← field String request "text") "<input>"
  let (header, parser, messages) ← Parser.parseHeader input
  return Json.mkObj [
    ("header", toJson (HeaderSyntax.toModuleHeader header)),
    ("stop", positionJson (input.fileMap.toPosition (header.raw.getTailPos?.getD 0))),
    ("body", positionJson (input.fileMap.toPosition parser.pos)),
    ("messages", toJson (← messagesJson messages))]

unsafe def loadImports (request : Json) : IO Json := do
  let fileName ← field String request "file"
  let (header, _, _) ← Parser.parseHeader (Parser.mkInputContext (← field String request "text") fileName)
  let setup ← field ModuleSetup request "setup"
  let (env, options) ← importHeader header setup (withRanges := flag request "ranges")
  allLinters.set (← Command.lintersRef.get)
  document.set (some { fileName, imported := Command.mkState env {} options })
  return Json.mkObj []

def setLinting (on : Bool) : IO Unit := do
  let linters ← allLinters.get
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
  let (_, holes) ← recordingHoles <|
    (withLogging (Command.elabCommandTopLevel stx) context state).toBaseIO
  if ← cancel.isSet then throw (.userError "cancelled")
  let state ← state.get
  let json := Json.mkObj <| spanJson input.fileMap stx ++ [
    ("kind", toJson stx.getKind.toString), ("namespace", toJson scope.currNamespace.toString),
    ("from", positionJson (input.fileMap.toPosition before.parser.pos)),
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

def Document.command (opened : Document) (request : Json) : IO Elaborated := do
  let index ← field Nat request "command"
  let some command := opened.commands[index]? | throw (.userError s!"no command {index}")
  return command

/-- Elaborates `text`, proofs and all, in the place of one command. The open file stays as it is. -/
def elabInstead (request : Json) (cancel : IO.CancelToken) : IO Json := do
  let opened ← openDocument
  let { before, .. } ← opened.command request
  let text := textBefore opened.text before.parser.pos ++ (← field String request "text")
  let scopes := before.state.scopes.map fun scope =>
    { scope with opts := scope.opts.setBool `debug.skipKernelTC false |>.setBool `warn.sorry true }
  let lint := flag request "lint"
  skipping.set false
  setLinting lint
  let commands ← elabFrom (Parser.mkInputContext text opened.fileName)
    { before with state.scopes := scopes } lint cancel
  return Json.mkObj [("commands", toJson (commands.map (·.json)))]

end Driver
