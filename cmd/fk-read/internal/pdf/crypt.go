package pdf

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/rc4"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"slices"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

const passwordPad = "\x28\xBF\x4E\x5E\x4E\x75\x8A\x41\x64\x00\x4E\x56\xFF\xFA\x01\x08\x2E\x2E\x00\xB6\xD0\x68\x3E\x80\x2F\x0C\xA9\xFE\x64\x53\x69\x7A"

// crypt is the standard security handler of ISO 32000, 7.6.
type crypt struct {
	key []byte
	// streams and strings name a method: V2 (RC4), AESV2, AESV3, or anything else for none.
	streams, strings string
	clearMetadata    bool
}

// Unlock tries a user's or an owner's password, and reports whether it opens the file.
func (f *File) Unlock(password string) bool {
	e := f.Trailer.Key("Encrypt")
	flag := e.Key("EncryptMetadata")
	c := &crypt{streams: "V2", strings: "V2", clearMetadata: flag.Kind == Bool && flag.Num == 0}
	size := 5
	if version := e.Key("V").Int(); version >= 4 {
		c.streams, c.strings = e.Key("CF", e.Key("StmF").Text(), "CFM").Text(), e.Key("CF", e.Key("StrF").Text(), "CFM").Text()
		size = 16
	} else if version > 1 {
		size = min(max(e.Key("Length").Int()/8, 5), 16)
	}
	if e.Key("R").Int() >= 5 {
		c.key = modernKey(e, []byte(norm.NFKC.String(password)))
	} else {
		if latin, err := charmap.Windows1252.NewEncoder().String(password); err == nil {
			password = latin
		}
		id, padded := f.Trailer.Key("ID").Index(0).Bytes, []byte(password + passwordPad)[:32]
		if c.key = c.userKey(e, id, padded, size); c.key == nil {
			c.key = c.userKey(e, id, userPassword(e, padded, size), size)
		}
	}
	if c.key == nil {
		return false
	}
	f.crypt = c
	if f.forget(); f.Damage != nil {
		f.adoptPacked()
	}
	return true
}

func stretch(input []byte, revision, size int) []byte {
	sum := md5.Sum(input)
	for i := 0; revision >= 3 && i < 50; i++ {
		sum = md5.Sum(sum[:size])
	}
	return sum[:]
}

// rounds applies RC4 once, or from revision 3 on with twenty variants of the key.
func rounds(key, data []byte, revision int) []byte {
	for i := byte(0); i < 20 && (i == 0 || revision >= 3); i++ {
		variant := slices.Clone(key)
		for k := range variant {
			variant[k] ^= i
		}
		data = applyRC4(variant, data)
	}
	return data
}

func (c *crypt) userKey(e Value, id, padded []byte, size int) []byte {
	revision, owner := e.Key("R").Int(), e.Key("O").Bytes
	input := slices.Concat(padded, owner[:min(len(owner), 32)], binary.LittleEndian.AppendUint32(nil, uint32(int64(e.Key("P").Num))), id)
	if revision >= 4 && c.clearMetadata {
		input = append(input, 0xFF, 0xFF, 0xFF, 0xFF)
	}
	key, proof := stretch(input, revision, size)[:size], []byte(passwordPad)
	if revision >= 3 {
		proof = stretch(append(proof, id...), 0, 0)
	}
	if !bytes.HasPrefix(e.Key("U").Bytes, rounds(key, proof, revision)) {
		return nil
	}
	return key
}

func userPassword(e Value, paddedOwner []byte, size int) []byte {
	revision, owner := e.Key("R").Int(), e.Key("O").Bytes
	return rounds(stretch(paddedOwner, revision, size)[:size], owner[:min(len(owner), 32)], revision)
}

func modernKey(e Value, password []byte) []byte {
	user, revision := e.Key("U").Bytes, e.Key("R").Int()
	password = password[:min(len(password), 127)]
	for _, who := range []string{"U", "O"} {
		proof, wrapped := e.Key(who).Bytes, e.Key(who+"E").Bytes
		if len(user) < 48 || len(proof) < 48 || len(wrapped) < 32 {
			return nil
		}
		var extra []byte
		if who == "O" {
			extra = user[:48]
		}
		if bytes.Equal(modernHash(password, proof[32:40], extra, revision), proof[:32]) {
			return decryptCBC(modernHash(password, proof[40:48], extra, revision), make([]byte, aes.BlockSize), wrapped[:32])
		}
	}
	return nil
}

func modernHash(password, salt, extra []byte, revision int) []byte {
	first := sha256.Sum256(slices.Concat(password, salt, extra))
	k := first[:]
	for round, last := 0, 0; revision > 5 && (round < 64 || last > round-32); round++ {
		data := bytes.Repeat(slices.Concat(password, k, extra), 64)
		block, _ := aes.NewCipher(k[:16]) // the size is right
		cipher.NewCBCEncrypter(block, k[16:32]).CryptBlocks(data, data)
		sum := 0
		for _, b := range data[:16] {
			sum += int(b)
		}
		h := sha256.New()
		switch sum % 3 {
		case 1:
			h = sha512.New384()
		case 2:
			h = sha512.New()
		}
		h.Write(data)
		k, last = h.Sum(nil), int(data[len(data)-1])
	}
	return k[:32]
}

func applyRC4(key, data []byte) []byte {
	out := make([]byte, len(data))
	if c, err := rc4.NewCipher(key); err == nil {
		c.XORKeyStream(out, data)
	}
	return out
}

func decryptCBC(key, iv, data []byte) []byte {
	out := make([]byte, len(data)&^(aes.BlockSize-1))
	if block, err := aes.NewCipher(key); err == nil {
		cipher.NewCBCDecrypter(block, iv).CryptBlocks(out, data[:len(out)])
	}
	return out
}

func (c *crypt) covers(stream Value) bool {
	kind, name := stream.Key("Type"), stream.Key("DecodeParms").List()
	if filters := stream.Key("Filter").List(); len(filters) > 0 && filters[0].Is("Crypt") {
		return len(name) > 0 && name[0].Key("Name").Kind == Name && !name[0].Key("Name").Is("Identity")
	}
	return !kind.Is("XRef") && (!c.clearMetadata || !kind.Is("Metadata"))
}

func (c *crypt) decrypt(method string, data []byte, num, gen int) []byte {
	key := c.key
	seed := slices.Concat(key, []byte{byte(num), byte(num >> 8), byte(num >> 16), byte(gen), byte(gen >> 8)})
	switch method {
	case "V2":
		return applyRC4(stretch(seed, 0, 0)[:min(len(seed), 16)], data)
	case "AESV2":
		key = stretch(append(seed, "sAlT"...), 0, 0)
	case "AESV3":
	default:
		return data
	}
	if len(data) < 2*aes.BlockSize {
		return nil
	}
	out := decryptCBC(key, data[:aes.BlockSize], data[aes.BlockSize:])
	if pad := int(out[len(out)-1]); pad <= aes.BlockSize {
		out = out[:len(out)-pad]
	}
	return out
}

func (c *crypt) decryptStrings(o *Object, num, gen int) {
	if o.Kind == String {
		o.Bytes = c.decrypt(c.strings, o.Bytes, num, gen)
	}
	for i := range o.Items {
		c.decryptStrings(&o.Items[i], num, gen)
	}
}
