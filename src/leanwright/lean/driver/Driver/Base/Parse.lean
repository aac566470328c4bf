import Driver.Base.Document
import Driver.Base.Proof

/-! Parses text with the syntax in scope at a state or a command, and elaborates nothing. -/

open Lean Parser

namespace Driver

def parseWith (parser : ParserFn) (scope : ParserModuleContext) (text : String) :
    Except String Syntax :=
  let input := mkInputContext text "<input>"
  let result := (andthenFn whitespace parser).run input scope (getTokenTable scope.env)
    (mkParserState text)
  if !result.allErrors.isEmpty then .error (result.toErrorMsg input)
  else if result.pos.byteIdx ≥ input.fileMap.source.utf8ByteSize then .ok result.stxStack.back
  else .error ((result.mkError "end of input").toErrorMsg input)

def currentScope : CoreM ParserModuleContext :=
  return { env := ← getEnv, options := ← getOptions, currNamespace := ← getCurrNamespace,
           openDecls := ← getOpenDecls }

/-- For each byte offset of `text`, the offset in code points. -/
def characterOffsets (text : String) : Array Nat :=
  let (offsets, count) := text.foldl (init := (#[], 0)) fun (offsets, count) character =>
    (character.utf8Size.fold (fun _ _ offsets => offsets.push count) offsets, count + 1)
  offsets.push count

/-- `[kind, start, stop, children]`. Nodes that hold no text are left out. -/
partial def treeJson (offsets : Array Nat) (stx : Syntax) : Option Json := do
  let range ← stx.getRange?
  let kind := if stx.isAtom then "atom" else stx.getKind.toString (escape := false)
  return .arr #[toJson kind, toJson offsets[range.start.byteIdx]!, toJson offsets[range.stop.byteIdx]!,
    .arr (stx.getArgs.filterMap (treeJson offsets))]

def parseText (request : Json) (cancel : IO.CancelToken) : IO Json := do
  let text ← field String request "text"
  let parser := match ← field String request "category" with
    | "tactics" => Tactic.tacticSeq.fn
    | "commands" => manyFn (categoryParserFnImpl `command)
    | category => categoryParserFnImpl (.mkSimple category)
  let reply (scope : ParserModuleContext) : Json := match parseWith parser scope text with
    | .ok stx => Json.mkObj [("tree", (treeJson (characterOffsets text) stx).getD .null)]
    | .error message => Json.mkObj [("syntax_error", toJson message)]
  if (request.getObjVal? "state").isOk then
    return ← atGoal request cancel fun _ => return reply (← currentScope)
  let state := (← (← openDocument).command request).before.state
  let scope := state.scopes.head!
  return reply { env := state.env, options := scope.opts, currNamespace := scope.currNamespace,
                 openDecls := scope.openDecls }

end Driver
