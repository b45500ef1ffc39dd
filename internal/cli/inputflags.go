package cli

import (
	"github.com/spf13/pflag"

	"podtailor.dev/podtailor/internal/source/discover"
)

// addInputFlags adds the flags that say how inputs are read. Those that helm has
// too keep its names and meanings.
func addInputFlags(flags *pflag.FlagSet, o *discover.Options) {
	flags.StringVarP(&o.Namespace, "namespace", "n", "default", "namespace of the release, and of objects that name none")
	flags.StringVar(&o.KubeVersion, "kube-version", "", "Kubernetes version of the cluster (default: the snapshot's, else the embedded one)")
	flags.StringSliceVarP(&o.APIVersions, "api-versions", "a", nil, "API versions that charts see, besides the built-in ones")
	flags.Var(&o.HelmVersion, "helm-version", "major version of the Helm that deploys charts (default: that of your Argo CD or Flux, else 4)")

	flags.StringVar(&o.ReleaseName, "release-name", "", `name of the release (default "release-name")`)
	flags.StringSliceVarP(&o.ValueFiles, "values", "f", nil, "chart values in a YAML `file` or at a URL; repeats")
	flags.StringArrayVar(&o.Set, "set", nil, "set chart values, as in `key1=val1,key2=val2`; repeats")
	flags.StringArrayVar(&o.SetString, "set-string", nil, "set string values, as in `key=val`; repeats")
	flags.StringArrayVar(&o.SetJSON, "set-json", nil, "set JSON values, as in `key=json`; repeats")
	flags.StringArrayVar(&o.SetFile, "set-file", nil, "set values from files, as in `key=path`; repeats")
	flags.StringArrayVar(&o.SetLiteral, "set-literal", nil, "set a literal string value, as in `key=text`; repeats")
	flags.BoolVar(&o.SkipSchemaValidation, "skip-schema-validation", false, "do not check values against the chart's schema")
	flags.BoolVar(&o.IsUpgrade, "is-upgrade", false, "set .Release.IsUpgrade in place of .Release.IsInstall")
	flags.StringVar(&o.Version, "version", "", "version or range of a remote chart (default: the newest)")
	flags.BoolVar(&o.Devel, "devel", false, "also consider pre-release chart versions")
	flags.StringVar(&o.Repo, "repo", "", "`URL` of the repository that holds the chart")
	flags.StringArrayVar(&o.Charts, "chart", nil, "use a local chart in place of a remote one, as in `NAME=PATH`; repeats")
	flags.StringArrayVar(&o.Checkouts, "checkout", nil, "use a directory in place of a Git repository or OCI artifact, as in `URL=DIR`; repeats")

	f := &o.Fetch
	flags.BoolVar(&f.Offline, "offline", false, "take remote charts and repositories from the cache only")
	flags.StringVar(&f.CacheDir, "cache-dir", "", "cache `directory` (default: podtailor in the user's cache directory)")
	flags.StringVar(&f.Username, "username", "", "user name for the chart's repository")
	flags.StringVar(&f.Password, "password", "", "password for the chart's repository")
	flags.BoolVar(&f.PassCredentials, "pass-credentials", false, "send the user name and password to every host that the repository names")
	flags.StringVar(&f.CertFile, "cert-file", "", "client certificate `file` for the chart's repository")
	flags.StringVar(&f.KeyFile, "key-file", "", "client key `file` for the chart's repository")
	flags.StringVar(&f.CAFile, "ca-file", "", "verify chart servers with the certificates in this `file`")
	flags.BoolVar(&f.InsecureSkipTLSVerify, "insecure-skip-tls-verify", false, "do not verify the certificates of chart servers")
	flags.BoolVar(&f.PlainHTTP, "plain-http", false, "reach OCI registries over HTTP")
	flags.StringVar(&f.RegistryConfig, "registry-config", "", "Helm's registry credentials `file`")
	flags.StringVar(&f.RepositoryConfig, "repository-config", "", "Helm's repositories `file`")
}
