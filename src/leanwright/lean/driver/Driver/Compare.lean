import Driver.Compile

/-! Whether a constant means in a candidate file what it meant in the original, proofs aside. -/

open Lean Meta

namespace Driver

structure Side where
  /-- The imports alone. -/
  imported : Environment
  own : Std.HashMap Name ConstantInfo
  written : Std.HashMap Name DeclarationRange
  /-- The imports and `own`, unchecked: good for inferring types, never for a verdict. -/
  env : Thunk Environment

def Side.find? (side : Side) (name : Name) : Option ConstantInfo :=
  side.own[name]? <|> side.imported.find? name

def Side.moduleOf? (side : Side) (name : Name) : Option Name := do
  guard !(side.own.contains name)
  side.imported.header.moduleNames[(← side.imported.getModuleIdxFor? name).toNat]?

def erasedProof : Expr := .lit (.strVal "proof")

/-- If types cannot be inferred the term stays whole, which only makes the comparison stricter. -/
def Side.eraseProofs (side : Side) (e : Expr) : IO Expr := do
  let erase : MetaM Expr := withTransparency .all <| transform e (skipConstInApp := true)
    (pre := fun term => do
      return if ← isProof term then .done (.mdata {} erasedProof) else .continue)
  let context := { fileName := "<gate>", fileMap := default, maxRecDepth := 100000, maxHeartbeats := 0 }
  try return (← erase.run'.toIO context { env := side.env.get }).1 catch _ => return e

structure Comparison where
  original : Side
  candidate : Side

structure Compared where
  constants : Std.HashMap (Name × Name) Bool := {}
  terms : Std.HashSet (Expr × Expr) := {}
  /-- A part of the original that did not elaborate, or was a hole, stood for anything. -/
  sawGap : Bool := false

abbrev CompareM := ReaderT Comparison (StateRefT Compared IO)

partial def isGap : Expr → Bool
  | .lam _ _ body _ | .mdata _ body => isGap body
  | e => e.isAppOf ``sorryAx

def positionalLevels (info : ConstantInfo) (e : Expr) : Expr :=
  e.instantiateLevelParams info.levelParams
    ((List.range info.levelParams.length).map fun position => .param (.num .anonymous position))

mutual

partial def sameTerm (gaps : Bool) (old new : Expr) : CompareM Bool := do
  if gaps && isGap old then
    modify ({ · with sawGap := true })
    return true
  if !old.hasSorry && (← get).terms.contains (old, new) then return true
  let same ← match old, new with
    | .mdata _ old, new | old, .mdata _ new => sameTerm gaps old new
    | .const a us, .const b vs =>
      pure (us.length == vs.length && (us.zip vs).all fun (u, v) => u.isEquiv v) <&&> sameReference a b
    | .app f a, .app g b => sameTerm gaps f g <&&> sameTerm gaps a b
    | .lam _ s a _, .lam _ t b _ | .forallE _ s a _, .forallE _ t b _ =>
      sameTerm gaps s t <&&> sameTerm gaps a b
    | .letE _ s v a _, .letE _ t w b _ => sameTerm gaps s t <&&> sameTerm gaps v w <&&> sameTerm gaps a b
    | .proj _ i a, .proj _ j b => pure (i == j) <&&> sameTerm gaps a b
    | .sort u, .sort v => pure (u.isEquiv v)
    | old, new => pure (old == new)
  if same then modify fun compared => { compared with terms := compared.terms.insert (old, new) }
  return same

/-- Erasing proofs needs type inference, so it waits until the plain comparison has failed. -/
partial def samePart (old new : ConstantInfo) (a b : Expr) : CompareM Bool := do
  let { original, candidate } ← read
  let (a, b) := (positionalLevels old a, positionalLevels new b)
  sameTerm false a b <||> do sameTerm true (← original.eraseProofs a) (← candidate.eraseProofs b)

/-- What was written in the original is compared once, under its own name. Anything else, such as a
matcher that Lean renamed or a constant that moved to another module, is compared by content. -/
partial def sameReference (a b : Name) : CompareM Bool := do
  let { original, candidate } ← read
  if original.written.contains a then return a == b
  if a == b && (original.moduleOf? a).isSome && original.moduleOf? a == candidate.moduleOf? b then
    return true
  if let some known := (← get).constants[(a, b)]? then return known
  let (some old, some new) := (original.find? a, candidate.find? b) | return false
  if (old matches .thmInfo _) && (new matches .thmInfo _) then return true
  unless a == b || ((old matches .defnInfo _) && (new matches .defnInfo _)) do return false
  modify fun compared => { compared with constants := compared.constants.insert (a, b) true }
  let same ← sameType old new <&&> sameValue old new
  modify fun compared =>
    { compared with constants := compared.constants.insert (a, b) same, terms := if same then compared.terms else {} }
  return same

partial def sameType (old new : ConstantInfo) : CompareM Bool :=
  samePart old new old.type new.type

partial def sameValue (old new : ConstantInfo) : CompareM Bool := do
  let allSame (names : List Name) := names.allM fun name => do
    let (some old, some new) := ((← read).original.find? name, (← read).candidate.find? name) | return false
    sameType old new
  match old, new with
  | .thmInfo _, _ | .axiomInfo _, _ => return true
  | .defnInfo { value := a, .. }, .defnInfo { value := b, .. }
  | .opaqueInfo { value := a, .. }, .opaqueInfo { value := b, .. } => samePart old new a b
  | .defnInfo { value, .. }, .thmInfo _ => return isGap value || (← (← read).original.eraseProofs value) == .mdata {} erasedProof
  | .inductInfo a, .inductInfo b =>
    pure (a.ctors == b.ctors && a.all == b.all && a.numParams == b.numParams) <&&> allSame a.ctors
  | .ctorInfo a, .ctorInfo b => pure (a.induct == b.induct) <&&> sameReference a.induct b.induct
  | .recInfo a, .recInfo b => pure (a.all == b.all) <&&> a.all.allM fun name => sameReference name name
  | .quotInfo _, .quotInfo _ => return true
  | _, _ => return false

end

end Driver
