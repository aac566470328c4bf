import Lean

/-! Every call whose shape differs between Lean versions. -/

open Lean Elab

namespace Driver

abbrev BytePos := String.Pos.Raw

def textBefore (text : String) (stop : BytePos) : String :=
  String.Pos.Raw.extract text 0 stop

/-- The imports that a file asks for, as Lake resolved them. -/
def importsOf (header : HeaderSyntax) (setup : ModuleSetup) : Array Import :=
  setup.imports?.getD header.imports

/-- `withRanges` also loads where imported declarations stand in their sources, as an editor does. -/
unsafe def importHeader (header : HeaderSyntax) (setup : ModuleSetup) (withRanges : Bool) :
    IO (Environment × Options) := do
  enableInitializersExecution
  setup.dynlibs.forM loadDynlib
  let level : OLeanLevel :=
    if header.isModule || setup.isModule then if withRanges then .server else .exported
    else .private
  let options := setup.options.toOptions
  let env ← importModules (importsOf header setup) options (trustLevel := 1024) setup.plugins
    (leakEnv := true) (loadExts := true) level setup.importArts
  let env := env.setMainModule setup.name |>.setModulePackage setup.package?
  return (env, ← Language.Lean.reparseOptions options)

/-- All constants of the imports, proofs included. Runs no imported code. -/
def importConstants (imports : Array Import) (setup : ModuleSetup) : IO Environment :=
  importModules imports {} (leakEnv := true) (loadExts := false) (arts := setup.importArts)

def localConstants (env : Environment) : Array ConstantInfo :=
  env.toKernelEnv.constants.foldStage2 (fun found _ info => found.push info) #[]

def sourceRange? (env : Environment) (name : Name) : Option DeclarationRange :=
  (declRangeExt.find? (level := .exported) env name <|>
    declRangeExt.find? (level := .server) env name).map (·.range)

def withoutExports (env : Environment) : Environment := env.setExporting false

/-- The entry point that Lake uses to load constants without checking them. -/
@[extern "lake_environment_add"]
opaque addUnchecked (env : Environment) (info : ConstantInfo) : Environment

def saveValue {α} (path : System.FilePath) (value : α) : IO Unit :=
  saveModuleData path (.mkSimple path.toString) (unsafe unsafeCast value)

unsafe def loadValue (α) (path : System.FilePath) : IO α :=
  return unsafeCast (← readModuleData path).1

/-- The body of a recursive definition as it was written, before Lean compiled the recursion. -/
def recursiveBody? (env : Environment) (name : Name) : Option Expr :=
  (Structural.eqnInfoExt.find? env name).map (·.value) <|> (WF.eqnInfoExt.find? env name).map (·.value)

def suggestion? (info : Info) : Option String := do
  let .ofCustomInfo custom := info | none
  return (← custom.value.get? Meta.Tactic.TryThis.TryThisInfo).edit.newText

/-- Where a `sorry` was written, if `e` is one that Lean labelled. -/
def sorryPosition? (e : Expr) : Option Position := do
  return (← (← Meta.isLabeledSorry? e).module?).range.pos

end Driver
