package main
import ("context";"os";"encoding/json";"fmt";"fieldkit/cmd/fk-leakgate/internal/cell";"fieldkit/cmd/fk-leakgate/internal/scene")
func main(){ cell.Enter(); d,_:=os.MkdirTemp("","lg"); defer os.RemoveAll(d); r,err:=cell.Run(context.Background(),cell.Options{Scene:scene.Scene{Command:os.Args[1:]},Scratch:d,Output:os.Stderr}); b,_:=json.Marshal(r); fmt.Println(string(b),err)}
