package producer

import (
	"maps"
	"net"
	"slices"
	"strconv"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/types"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
)

const certManager = "cert-manager.io"

// Solvers predicts the pods of the Certificates that cert-manager makes for an
// annotated Ingress, Gateway or ListenerSet. Those are not its owners, since
// most ask for nothing, and a Gateway may cause other pods too.
func (c *Catalogue) Solvers(o *manifest.Object) (solvers Spawned) {
	issuer, hosts := asksFor(o)
	for _, secret := range slices.Sorted(maps.Keys(hosts)) {
		// cert-manager leaves a Certificate alone that somebody else wrote.
		if c.set.Get(certManager, "Certificate", o.GetNamespace(), secret) != nil {
			continue
		}
		spawned := c.Spawn(certificate(o, secret, hosts[secret], issuer))
		// Of those that name one Secret, any may come first, but only one gets the Certificate.
		first, claimed := c.claimants()[types.NamespacedName{Namespace: o.GetNamespace(), Name: secret}]
		for _, pod := range spawned.Pods {
			pod.StandsIn = pod.StandsIn || claimed && first != o.Ref()
			solvers.Pods = append(solvers.Pods, pod)
		}
		solvers.Findings = append(solvers.Findings, spawned.Findings...)
	}
	return solvers
}

// hostReaders holds the kinds that can ask for Certificates, each with what
// reads its hosts by Secret.
var hostReaders = []struct {
	group, kind string
	read        func(*manifest.Object) map[string][]string
}{
	{"networking.k8s.io", "Ingress", ingressHosts},
	{"gateway.networking.k8s.io", "Gateway", listenerHosts},
	{"gateway.networking.k8s.io", "ListenerSet", listenerHosts},
}

// asksFor returns the issuerRef and the hosts, by Secret, of the Certificates
// that an object asks for.
func asksFor(o *manifest.Object) (issuer map[string]any, hosts map[string][]string) {
	for _, reader := range hostReaders {
		if reader.kind != o.GetKind() || reader.group != o.Group() {
			continue
		}
		if issuer, asks := issuerOf(o); asks {
			hosts = reader.read(o)
			maps.DeleteFunc(hosts, func(secret string, names []string) bool { return secret == "" || len(names) == 0 })
			return issuer, hosts
		}
	}
	return nil, nil
}

// firstClaimants finds, for each Secret, the first object that asks for its Certificate.
func (c *Catalogue) firstClaimants() map[types.NamespacedName]result.Ref {
	first := map[types.NamespacedName]result.Ref{}
	for _, reader := range slices.Backward(hostReaders) {
		for _, o := range slices.Backward(c.set.OfKind(reader.group, reader.kind)) {
			_, hosts := asksFor(o)
			for secret := range hosts {
				first[types.NamespacedName{Namespace: o.GetNamespace(), Name: secret}] = o.Ref()
			}
		}
	}
	return first
}

// issuerOf returns the issuerRef that annotations ask for, which is empty for
// cert-manager's default issuer.
func issuerOf(o *manifest.Object) (ref map[string]any, asks bool) {
	annotations, ref := o.GetAnnotations(), map[string]any{}
	if name, ok := annotations[certManager+"/cluster-issuer"]; ok {
		return map[string]any{"kind": "ClusterIssuer", "name": name}, true
	}
	name, named := annotations[certManager+"/issuer"]
	if named {
		ref["kind"], ref["name"] = "Issuer", name
	}
	for _, field := range []string{"kind", "group"} {
		if value, ok := annotations[certManager+"/issuer-"+field]; ok {
			ref[field] = value
		}
	}
	byDefault, _ := strconv.ParseBool(annotations["kubernetes.io/tls-acme"]) // anything else is false
	return ref, named || byDefault && o.GetKind() == "Ingress"
}

func ingressHosts(o *manifest.Object) map[string][]string {
	var ingress struct {
		Spec struct {
			TLS []networkingv1.IngressTLS `json:"tls"`
		} `json:"spec"`
	}
	_ = o.Decode(&ingress) // what a server would not store asks for nothing
	hosts := map[string][]string{}
	for _, tls := range ingress.Spec.TLS {
		hosts[tls.SecretName] = tls.Hosts
	}
	return hosts
}

func listenerHosts(o *manifest.Object) map[string][]string {
	var gateway struct {
		Spec struct {
			Listeners []struct {
				Name     string `json:"name"`
				Hostname string `json:"hostname"`
				TLS      struct {
					Mode            string `json:"mode"`
					CertificateRefs []struct {
						Name      string `json:"name"`
						Namespace string `json:"namespace"`
					} `json:"certificateRefs"`
				} `json:"tls"`
			} `json:"listeners"`
		} `json:"spec"`
	}
	_ = o.Decode(&gateway) // as for an Ingress
	ignored := commaList(o.GetAnnotations()[certManager+"/ignore-tls-listeners"])
	hosts := map[string][]string{}
	for _, l := range gateway.Spec.Listeners {
		if l.Hostname == "" || l.TLS.Mode == "Passthrough" || slices.Contains(ignored, l.Name) {
			continue
		}
		for _, secret := range l.TLS.CertificateRefs {
			if secret.Namespace == "" || secret.Namespace == o.GetNamespace() {
				hosts[secret.Name] = append(hosts[secret.Name], l.Hostname)
			}
		}
	}
	return hosts
}

// certificate is as much of the Certificate for one Secret as decides its solvers.
func certificate(o *manifest.Object, secret string, hosts []string, issuer map[string]any) *manifest.Object {
	annotations := o.GetAnnotations()
	var names, addresses []any
	for _, host := range slices.Concat(hosts, commaList(annotations[certManager+"/alt-names"]), commaList(annotations[certManager+"/ip-sans"])) {
		if net.ParseIP(host) == nil {
			names = append(names, host)
		} else {
			addresses = append(addresses, host)
		}
	}
	made := manifest.New(map[string]any{"apiVersion": certManager + "/v1", "kind": "Certificate", "spec": map[string]any{
		"issuerRef": issuer, "commonName": annotations[certManager+"/common-name"], "dnsNames": names, "ipAddresses": addresses,
	}}, o.Origin)
	made.SetName(secret)
	made.SetNamespace(o.GetNamespace())
	made.SetLabels(o.GetLabels())
	return made
}

func commaList(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }
