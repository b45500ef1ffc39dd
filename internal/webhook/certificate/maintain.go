package certificate

import (
	"bytes"
	"context"
	"crypto/x509"
	"fmt"
	"slices"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	certutil "k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// maintain brings the Secret, and the CA bundle of the configuration's webhook at
// index i, up to date: on the server and in its arguments.
func (k *Keeper) maintain(ctx context.Context, secret *corev1.Secret, configuration *admissionregistrationv1.MutatingWebhookConfiguration, i int) error {
	config := &configuration.Webhooks[i].ClientConfig
	stored, err := keyPair(secret)
	if err != nil || stored.Leaf.VerifyHostname(hostOf(config)) != nil || !k.now().Before(renewal(stored.Leaf)) {
		if err := k.renew(ctx, secret, hostOf(config)); err != nil {
			return fmt.Errorf("write Secret %s: %w", k.secretKey(), err)
		}
		if stored, err = keyPair(secret); err != nil {
			return err
		}
	}

	bundle := []*x509.Certificate{stored.Leaf}
	if k.now().Before(issued(stored.Leaf).Add(overlap)) {
		previous, _ := certutil.ParseCertsPEM(config.CABundle) // an empty bundle has nothing to keep
		bundle = append(bundle, slices.DeleteFunc(previous, stored.Leaf.Equal)...)
	}
	encoded, err := certutil.EncodeCertificates(bundle...)
	if err != nil || bytes.Equal(encoded, config.CABundle) {
		return err
	}
	// A patch keeps the fields of a newer Kubernetes, which an update would drop.
	patch := client.StrategicMergeFrom(configuration.DeepCopy(), client.MergeFromWithOptimisticLock{})
	config.CABundle = encoded
	if err := k.writer.Patch(ctx, configuration, patch); err != nil {
		return fmt.Errorf("write the CA bundle of MutatingWebhookConfiguration %s: %w", configuration.Name, err)
	}
	return nil
}

func (k *Keeper) renew(ctx context.Context, secret *corev1.Secret, host string) (err error) {
	if secret.Data, err = issue(host, k.now(), k.opts.Lifetime); err != nil {
		return err
	}
	if secret.ResourceVersion != "" {
		return k.writer.Update(ctx, secret)
	}
	secret.Namespace, secret.Name, secret.Type = k.opts.Namespace, k.opts.Secret, corev1.SecretTypeTLS
	return k.writer.Create(ctx, secret)
}
