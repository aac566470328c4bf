import Driver.Base.Header

/-! Follows what compiles of the driver's own `Compat`. What that already declares is dropped. -/

unsafe def Driver.importHeader := Driver.importByPath
