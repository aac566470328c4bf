import Demo.Compiler
import Demo.Expr
import Demo.Tree
