import Driver.Base.Document
import Driver.Compat

/-! Compiles a whole file as `lean` does, and saves its constants for the gate. -/

open Lean Elab Command

namespace Driver

/-- What a file declared. Unlike an `.olean`, it exists for a file with errors too. -/
structure Compiled where
  imports : Array Import
  constants : Array ConstantInfo
  /-- Only what was written in the file has a range; Lean's auxiliary constants have none. -/
  ranges : Array (Name × DeclarationRange)
  /-- Axioms written as such. Lean also turns a declaration that fails into an axiom. -/
  statedAxioms : Array Name

structure Notes where
  examples : Array ConstantInfo := #[]
  ranges : Array (Name × DeclarationRange) := #[]
  statedAxioms : Array Name := #[]

/-- `none` unless a file is being compiled. -/
initialize notes : IO.Ref (Option Notes) ← IO.mkRef none

/-- An `example` leaves no constant, so it is also elaborated, on the side, as a definition. It takes
all section variables, so that its type does not depend on its proof. -/
def noteExample (stx : Syntax) : CommandElabM Unit := do
  let saved ← get
  let name := Name.mkSimple s!"example {((← notes.get).getD {}).ranges.size + 1}"
  let signature := stx[1][1]
  let binders := (← getScope).varDecls.map (·.raw) ++ signature[0].getArgs
  let id := mkNode ``Parser.Command.declId #[mkIdentFrom stx[1][0] name, mkNullNode]
  let definition := mkNode ``Parser.Command.definition
    #[stx[1][0], id, signature.setArg 0 (mkNullNode binders), stx[1][2], mkNullNode]
  let fullName := (← getCurrNamespace) ++ name
  try
    modifyScope fun scope => { bareScope scope with
      varDecls := #[], varUIds := #[], isNoncomputable := true
      opts := Elab.async.set scope.opts false }
    withLogging (elabDeclaration (stx.setArg 1 definition))
    let env ← getEnv
    let added := (localConstants env).filter (!saved.env.toKernelEnv.constants.contains ·.name)
    let some main := added.find? (privateToUserName ·.name == fullName) | return
    let some range ← getDeclarationRange? stx | return
    notes.modify (·.map fun notes =>
      { notes with examples := notes.examples ++ added, ranges := notes.ranges.push (main.name, range) })
  finally set saved

def noteDeclaration : CommandElab := fun stx => do
  if (← notes.get).isNone then throwUnsupportedSyntax
  if stx[1].isOfKind ``Parser.Command.example then noteExample stx
  unless stx[1].isOfKind ``Parser.Command.axiom do throwUnsupportedSyntax
  let before := (← getEnv).toKernelEnv.constants
  elabDeclaration stx
  let added := (localConstants (← getEnv)).filter fun info => (info matches .axiomInfo _) && !before.contains info.name
  notes.modify (·.map fun notes => { notes with statedAxioms := notes.statedAxioms ++ added.map (·.name) })

initialize commandElabAttribute.addBuiltin ``Parser.Command.declaration ``noteDeclaration noteDeclaration

def saveCompiled (path : String) (env : Environment) (noted : Notes) : IO Unit := do
  let env := withoutExports env
  let own := localConstants env
  let ranges := own.filterMap fun info => (sourceRange? env info.name).map (info.name, ·)
  saveValue path {
    imports := env.header.imports, constants := noted.examples ++ own
    ranges := ranges ++ noted.ranges, statedAxioms := noted.statedAxioms : Compiled }

def compile (request : Json) : IO Json := do
  let opened ← openDocument
  let input := Parser.mkInputContext (← field String request "text") opened.fileName
  let (_, parser, _) ← Parser.parseHeader input
  let skipsProofs := flag request "skip_proofs"
  let lint := flag request "lint"
  let scopes := opened.imported.scopes.map fun scope =>
    let options := (Elab.async.setIfNotSet scope.opts !skipsProofs).setBool `internal.cmdlineSnapshots true
    { scope with opts := if skipsProofs then skippingOptions options else options.set `maxErrors 0 }
  skipping.set skipsProofs
  setLinting lint
  notes.set (some {})
  let { commandState, .. } ← IO.processCommands input parser
    -- Lean's front end panics at each command if it finds no info tree.
    { opened.imported with scopes, infoState.enabled := true }
  saveCompiled (← field String request "out") commandState.env ((← notes.swap none).getD {})
  return Json.mkObj [("messages", toJson (← messagesJson commandState.messages))]

end Driver
