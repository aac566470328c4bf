import Driver.Base.Wire

/-! Skips nothing: every proof is elaborated. -/

open Lean

namespace Driver

initialize skipping : IO.Ref Bool ← IO.mkRef false
initialize unfinishedNames : IO.Ref NameSet ← IO.mkRef {}

def skippingOptions (options : Options) : Options := options

end Driver
