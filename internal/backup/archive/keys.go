package archive

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"filippo.io/age"

	"github.com/quorate-io/quorate/internal/cluster"
)

// identityKey is the key of the Secret whose first identity encrypts. Every key that starts with it decrypts.
const identityKey = "identity"

// Keys encrypt and decrypt objects. The zero Keys do neither.
type Keys struct {
	secret     string
	recipient  age.Recipient
	identities []age.Identity
}

// ParseKeys reads the contents of the named Secret.
func ParseKeys(secret string, files map[string]string) (Keys, error) {
	keys := Keys{secret: secret}
	if _, ok := files[identityKey]; !ok {
		return Keys{}, cluster.KeyUnusable.Errorf("the Secret %s needs an age identity under the key %s. Make one with age-keygen", secret, identityKey)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !strings.HasPrefix(name, identityKey) {
			continue
		}
		identities, err := age.ParseIdentities(bytes.NewBufferString(files[name]))
		if err != nil { // which may quote the key
			return Keys{}, cluster.KeyUnusable.Errorf("the key %s of the Secret %s is not an age identity, as age-keygen writes it", name, secret)
		}
		keys.identities = append(keys.identities, identities...)
	}
	switch first := keys.identities[0].(type) {
	case *age.X25519Identity:
		keys.recipient = first.Recipient()
	case *age.HybridIdentity:
		keys.recipient = first.Recipient()
	default:
		return Keys{}, cluster.KeyUnusable.Errorf("the identity in the Secret %s is of a kind that cannot encrypt", secret)
	}
	return keys, nil
}

// Recipient is the start of the public key to which new objects are encrypted, or nothing.
func (k Keys) Recipient() string {
	if k.recipient == nil {
		return ""
	}
	return fmt.Sprintf("%.62s", k.recipient) // all of an X25519 key; a hybrid one has 2,000 characters
}

func (k Keys) decrypt(object string, content io.Reader) (io.Reader, error) {
	if len(k.identities) == 0 {
		return nil, cluster.KeyUnusable.Errorf("the object %s is encrypted: name the Secret with its key in encryptionSecret", object)
	}
	plain, err := age.Decrypt(content, k.identities...)
	if _, wrong := errors.AsType[*age.NoIdentityMatchError](err); wrong {
		return nil, cluster.KeyUnusable.Errorf("no identity in the Secret %s decrypts the object %s", k.secret, object)
	}
	return plain, err
}
