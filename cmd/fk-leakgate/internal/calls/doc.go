// Package calls is the witness at the system-call boundary. A seccomp filter
// holds each connect, send, bind, listen and exec until it has been noted with
// its process, and refuses the calls that would go round the other witnesses.
package calls
