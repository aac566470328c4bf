import Driver.Base.Header

/-! Every call whose shape differs between Lean versions. `first` takes the newest form that
elaborates. Plain mode drops any declaration here for which none does, so keep them apart by blank
lines, with none inside. -/

open Lean Elab

namespace Driver

/-- Hands Lake's setup to Lean as it is, where Lean reads the form in which it is sent. -/
unsafe def importHeader (request : Json) : IO (Environment × Options) := by
  first
  | exact do
      let setup ← field ModuleSetup request "setup"
      let _ := ImportArtifacts.toArrays
      let (header, _, _) ← Parser.parseHeader (← inputOf request)
      enableInitializersExecution
      setup.dynlibs.forM loadDynlib
      let level : OLeanLevel :=
        if HeaderSyntax.isModule header || setup.isModule then
          if flag request "ranges" then .server else .exported
        else .private
      let options := setup.options.toOptions
      let env ← importModules (setup.imports?.getD (HeaderSyntax.imports header)) options
        (trustLevel := 1024) setup.plugins (leakEnv := true) (loadExts := true) level setup.importArts
      let env := env.setMainModule setup.name |>.setModulePackage setup.package?
      return (env, ← Language.Lean.reparseOptions options)
  | exact importByPath request

/-- All constants of the imports, proofs included. Runs no imported code. -/
def importConstants (imports : Array Import) (setup : Json) : IO Environment := by
  first
  | exact do
      let _ := ImportArtifacts.toArrays
      let setup : ModuleSetup ← IO.ofExcept (fromJson? setup)
      importModules imports {} (leakEnv := true) (loadExts := false) (arts := setup.importArts)
  | exact withModulesOf setup (importModules imports {} (leakEnv := true) (loadExts := false))

/-- Sends `constants` through the kernel, and throws if it rejects one. -/
def checkWithKernel (imported : Environment) (constants : Std.HashMap Name ConstantInfo) : IO Unit := by
  first
  | exact discard (Kernel.Environment.replay constants imported.toKernelEnv)
  | exact discard (Lean.Environment.replay constants imported)

def sourceRange? (env : Environment) (name : Name) : Option DeclarationRange := by
  refine Option.map DeclarationRanges.range ?_
  first
  | exact declRangeExt.find? (level := .exported) env name <|> declRangeExt.find? (level := .server) env name
  | exact declRangeExt.find? (includeServer := true) env name
  | exact declRangeExt.find? env name

def withoutExports (env : Environment) : Environment := by
  first | exact env.setExporting false | exact env

/-- Without what a `public section` or the like would add to each declaration. -/
def bareScope (scope : Command.Scope) : Command.Scope := by
  first
  | exact { scope with isPublic := false, attrs := [] }
  | exact { scope with isPublic := false }
  | exact scope

/-- The private function by which Lake loads constants without checking them. -/
local macro "lake_add%" : term =>
  return mkIdent (Name.num `_private.Lean.Environment 0 ++ `Lean.Environment.lakeAdd)

def addUnchecked (env : Environment) (info : ConstantInfo) : Environment := lake_add% env info

def saveValue {α} (path : System.FilePath) (value : α) : IO Unit :=
  saveModuleData path (.mkSimple path.toString) (unsafe unsafeCast value)

unsafe def loadValue (α) (path : System.FilePath) : IO α :=
  return unsafeCast (← readModuleData path).1

/-- The body of a recursive definition as it was written, before Lean compiled the recursion. -/
def recursiveBody? (env : Environment) (name : Name) : Option Expr :=
  (Structural.eqnInfoExt.find? env name).map (·.value) <|> (WF.eqnInfoExt.find? env name).map (·.value)

/-- Where this finds none, suggestions are read from the messages. -/
def suggestion? (info : Info) : Option String := by
  first
  | exact do
      let .ofCustomInfo custom := info | none
      return (← custom.value.get? Meta.Tactic.TryThis.TryThisInfo).edit.newText
  | exact none

/-- Where a `sorry` was written, if `e` is one that Lean labelled. -/
def sorryPosition? (e : Expr) : Option Position := do
  return (← (← Meta.isLabeledSorry? e).module?).range.pos

def namesInstance (env : Environment) (name : Name) : Bool := by
  first
  | exact Meta.isInstanceCore env name
  | exact Meta.isGlobalInstance env name
  | exact (Meta.instanceExtension.getState env).instanceNames.contains name

def isPartialCases (env : Environment) (name : Name) : Bool := by
  first | exact isSparseCasesOn env name | exact false

/-- A `module` exports a definition whose body it hides as an axiom. -/
def isHiddenDefinition (env : Environment) (name : Name) : Bool := by
  first | exact wasOriginallyDefn env name | exact false

def arityOf (type : Expr) : Nat := by
  first | exact type.getForallArity | exact type.getNumHeadForalls

/-- The value of a `let` or a `have`. -/
def boundValue? (entry : LocalDecl) : Option Expr := by
  first | exact entry.value? (allowNondep := true) | exact entry.value?

end Driver
