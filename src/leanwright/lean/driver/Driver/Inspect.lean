import Driver.Compare

/-! Reads two compiled files and reports facts for the gate. Runs none of their code. -/

open Lean

namespace Driver

def Side.of (compiled : Compiled) (imported : Environment) : Side :=
  let own := compiled.constants.foldl (fun own info => own.insert info.name info) {}
  let env := Thunk.mk fun _ => own.fold (fun env _ info => addUnchecked env info) imported
  { imported, own, env, written := .ofList compiled.ranges.toList }

def kindOf : ConstantInfo → String
  | .thmInfo _ => "theorem" | .axiomInfo _ => "axiom" | .defnInfo _ => "definition"
  | .opaqueInfo _ => "opaque" | _ => "inductive"

/-- Each `sorry` in a constant, as its position, or null if it has no label. -/
def sorriesIn (info : ConstantInfo) : IO (Array Json) := do
  let found ← IO.mkRef #[]
  for e in info.type :: (valueOf? info).toList do
    if (e.find? (·.isConstOf ``sorryAx)).isNone then continue
    e.forEach' fun term => do
      if let some position := sorryPosition? term then
        if term.getAppNumArgs == 3 then
          found.modify (·.push (positionJson position))
          return false
      if term.isAppOfArity ``sorryAx 2 || term.isConstOf ``sorryAx then
        found.modify (·.push .null)
        return false
      return true
  found.get

def mentions (info : ConstantInfo) : Array Name :=
  let constructors := if let .inductInfo type := info then type.ctors.toArray else #[]
  info.type.getUsedConstants ++ ((valueOf? info).map (·.getUsedConstants)).getD #[] ++ constructors

/-- The axioms under an imported constant. -/
partial def importedAxioms (env : Environment) (name : Name) :
    StateM (Std.HashMap Name (List Name)) (List Name) := do
  if let some known := (← get)[name]? then return known
  modify (·.insert name [])
  let some info := env.find? name | return [name]
  let mut axioms := if info matches .axiomInfo _ then [name] else []
  for used in mentions info do
    axioms := (← importedAxioms env used).foldl (·.insert ·) axioms
  modify (·.insert name axioms)
  return axioms

/-- The constants of the file that `roots` rest on, themselves included. -/
partial def Side.closure (side : Side) (roots : Array Name) : Std.HashMap Name ConstantInfo :=
  roots.foldl visit {}
where
  visit (found : Std.HashMap Name ConstantInfo) (name : Name) :=
    match side.own[name]? with
    | some info =>
      if found.contains name then found else
      let siblings : List Name := match info with
        | .inductInfo type => type.all | .recInfo recursor => recursor.all | _ => []
      (mentions info ++ siblings.toArray).foldl visit (found.insert name info)
    | none => found

def Side.constantJson (side : Side) (compiled : Compiled) (info : ConstantInfo) :
    IO (List (String × Json)) := do
  let range := side.written[info.name]?.map fun range => #[range.pos, range.endPos].map positionJson
  return [("name", toJson info.name.toString), ("shown", toJson (shownName info.name)),
    ("kind", toJson (kindOf info)), ("range", toJson range),
    ("is_safe", toJson !(info.isUnsafe || info.isPartial)),
    ("is_stated_axiom", toJson (compiled.statedAxioms.contains info.name)),
    ("sorries", toJson (← sorriesIn info))]

def isExample (name : Name) : Bool := name.isStr && name.getString!.startsWith "example "

def compareJson (old new : ConstantInfo) : CompareM (List (String × Json)) := do
  modify ({ · with sawGap := false })
  let type ← sameType old new
  return [("same_type", toJson type), ("type_has_gap", toJson (← get).sawGap),
    ("same_value", toJson (← pure type <&&> sameValue old new)), ("name", toJson new.name.toString),
    ("is_safe", toJson !(new.isUnsafe || new.isPartial))]

/-- Compares an original constant with its namesake. Examples are numbered, so one is compared with
its namesake first and then with the others. -/
def counterparts (old : ConstantInfo) : CompareM (Array Json) := do
  let candidate := (← read).candidate
  let namesake := (candidate.find? old.name).toArray
  if isExample old.name then
    if ← namesake.anyM fun new => sameType old new <&&> sameValue old new then
      return ← namesake.mapM (Json.mkObj <$> compareJson old ·)
    let others := candidate.written.keysArray.filter isExample |>.filterMap candidate.find?
    (← others.filterM (sameType old ·)).mapM (Json.mkObj <$> compareJson old ·)
  else namesake.mapM (Json.mkObj <$> compareJson old ·)

/-- `lines`, if given, limits the kernel replay and the dependency report to the declarations that
overlap those lines, and what they rest on. -/
unsafe def inspect (request : Json) : IO Json := do
  let old ← loadValue Compiled (← field String request "original")
  let new ← loadValue Compiled (← field String request "candidate")
  let imported ← importConstants new.imports (← field Json request "setup")
  let candidate := Side.of new imported
  let original := Side.of old <| ←
    if old.imports == new.imports then pure imported
    else importConstants old.imports (← field Json request "original_setup")
  let judged := match request.getObjValAs? (Array (Nat × Nat)) "lines" with
    | .ok lines => candidate.closure <| new.ranges.filterMap fun (name, range) =>
        if lines.any fun (first, last) => range.pos.line ≤ last && first ≤ range.endPos.line then name else none
    | .error _ => candidate.own
  let kernelError ← try checkWithKernel imported judged; pure none catch error => pure (some (toString error))
  let mut known := {}
  let mut constants := #[]
  for (name, info) in candidate.own do
    let (own, outside) := if judged.contains name then (mentions info).partition candidate.own.contains else (#[], #[])
    let mut axioms := #[]
    for used in outside do
      let (found, learnt) := (importedAxioms imported used).run known
      known := learnt
      axioms := axioms ++ found.toArray.map fun found => #[found.toString, shownName used]
    constants := constants.push <| Json.mkObj <| (← candidate.constantJson new info) ++ [
      ("replayed", toJson (judged.contains name)), ("uses", toJson (own.map toString)),
      ("imported_axioms", toJson axioms)]
  let compare : CompareM (Array Json) := old.constants.filterMapM fun info => do
    unless original.written.contains info.name || (info matches .axiomInfo _) do return none
    return Json.mkObj (("counterparts", toJson (← counterparts info)) :: (← original.constantJson old info))
  let axioms := known.fold (fun all _ found => found.foldl (·.insert ·) all) ([] : List Name)
  let inherited := axioms.filter fun name =>
    (original.moduleOf? name).isSome && original.moduleOf? name == candidate.moduleOf? name
  return Json.mkObj [("kernel_error", toJson kernelError), ("candidate", toJson constants),
    ("original", toJson (← (compare.run { original, candidate }).run' {})),
    ("axioms_of_original_imports", toJson (inherited.map toString))]

end Driver
