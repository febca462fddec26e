// Package check holds the manifests to Kubernetes' own types, with no cluster. It is a module apart so that Refleet
// does not depend on them. Run it with: go test -C deploy/kubernetes/check ./...
package check

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apps "k8s.io/api/apps/v1"
	core "k8s.io/api/core/v1"
	policy "k8s.io/api/policy/v1"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/json"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

type manifests struct {
	// pools is keyed by the queue that each serves.
	pools    map[string]apps.Deployment
	service  core.Service
	settings core.ConfigMap
	budget   policy.PodDisruptionBudget
}

// render does what kubectl apply -k does before it calls the cluster.
func render(t *testing.T) manifests {
	t.Helper()
	m := renderIn(t, "..")
	require.Len(t, m.pools, 4)
	return m
}

func renderIn(t *testing.T, dir string) manifests {
	t.Helper()
	rendered, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), dir)
	require.NoError(t, err)
	m := manifests{pools: map[string]apps.Deployment{}}
	for _, resource := range rendered.Resources() {
		data, err := resource.MarshalJSON()
		require.NoError(t, err)
		switch kind := resource.GetApiVersion() + " " + resource.GetKind(); kind {
		case "apps/v1 Deployment":
			pool := decode[apps.Deployment](t, data)
			require.Len(t, pool.Spec.Template.Spec.Containers, 1)
			args := pool.Spec.Template.Spec.Containers[0].Args
			require.Len(t, args, 2)
			require.Equal(t, "--queues", args[0])
			m.pools[args[1]] = pool
		case "v1 Service":
			m.service = decode[core.Service](t, data)
		case "v1 ConfigMap":
			m.settings = decode[core.ConfigMap](t, data)
		case "policy/v1 PodDisruptionBudget":
			m.budget = decode[policy.PodDisruptionBudget](t, data)
		default:
			t.Fatalf("%s is not checked here; a Secret must not be shipped at all", kind)
		}
	}
	return m
}

// decode refuses unknown, repeated and miscased fields, with the API server's own decoder.
func decode[T any](t *testing.T, data []byte) (object T) {
	t.Helper()
	problems, err := json.UnmarshalStrict(data, &object)
	require.NoError(t, err)
	require.Empty(t, problems)
	return object
}

func (m manifests) selectedBy(t *testing.T, selector *meta.LabelSelector) (queues []string) {
	t.Helper()
	parsed, err := meta.LabelSelectorAsSelector(selector)
	require.NoError(t, err)
	for queue, pool := range m.pools {
		if parsed.Matches(labels.Set(pool.Spec.Template.Labels)) {
			queues = append(queues, queue)
		}
	}
	return queues
}

func TestSelectorsFindTheirPools(t *testing.T) {
	m := render(t)
	for queue, pool := range m.pools {
		assert.Equal(t, []string{queue}, m.selectedBy(t, pool.Spec.Selector))
	}
	assert.ElementsMatch(t, []string{"search", "page", "image", "assemble"}, m.selectedBy(t, m.budget.Spec.Selector))
	assert.Equal(t, []string{"assemble"}, m.selectedBy(t, &meta.LabelSelector{MatchLabels: m.service.Spec.Selector}))
	assert.Empty(t, m.service.Spec.Type, "the Service stays inside the cluster")
}

func TestOnlyTheSearchPoolGetsTheKey(t *testing.T) {
	m := render(t)
	assert.NotContains(t, m.settings.Data, "WEB_SEARCH_API_KEY")
	for queue, pool := range m.pools {
		worker := pool.Spec.Template.Spec.Containers[0]
		want := []string{"refleet/REDIS_URL", "refleet/AWS_ACCESS_KEY_ID", "refleet/AWS_SECRET_ACCESS_KEY", "refleet/REFLEET_TOKEN"}
		if queue == "search" {
			want = append(want, "refleet-search/WEB_SEARCH_API_KEY")
		}
		var secrets []string
		for _, variable := range worker.Env {
			source := variable.ValueFrom.SecretKeyRef
			assert.Equal(t, source.Key, variable.Name)
			secrets = append(secrets, source.Name+"/"+source.Key)
		}
		assert.ElementsMatch(t, want, secrets, queue)
		require.Len(t, worker.EnvFrom, 1)
		assert.Equal(t, m.settings.Name, worker.EnvFrom[0].ConfigMapRef.Name)
	}
}

func TestEveryPoolIsProbedDrainedAndLockedDown(t *testing.T) {
	m := render(t)
	for queue, pool := range m.pools {
		t.Run(queue, func(t *testing.T) {
			pod := pool.Spec.Template.Spec
			worker := pod.Containers[0]
			assert.Equal(t, new(int64(60)), pod.TerminationGracePeriodSeconds)

			assert.Equal(t, []core.ContainerPort{{Name: "http", ContainerPort: 8080}}, worker.Ports)
			assert.Equal(t, "http", m.service.Spec.Ports[0].TargetPort.String())
			for probe, path := range map[*core.Probe]string{worker.StartupProbe: "/healthz", worker.LivenessProbe: "/healthz", worker.ReadinessProbe: "/readyz"} {
				assert.Equal(t, path, probe.HTTPGet.Path)
				assert.Equal(t, "http", probe.HTTPGet.Port.String())
			}

			for _, name := range []core.ResourceName{core.ResourceCPU, core.ResourceMemory} {
				request, limit := worker.Resources.Requests[name], worker.Resources.Limits[name]
				assert.Positive(t, request.MilliValue(), name)
				assert.LessOrEqual(t, request.MilliValue(), limit.MilliValue(), name)
			}

			assert.Equal(t, new(false), pod.AutomountServiceAccountToken)
			assert.Equal(t, new(true), pod.SecurityContext.RunAsNonRoot)
			assert.Equal(t, core.SeccompProfileTypeRuntimeDefault, pod.SecurityContext.SeccompProfile.Type)
			assert.Equal(t, &core.SecurityContext{
				AllowPrivilegeEscalation: new(false), ReadOnlyRootFilesystem: new(true),
				Capabilities: &core.Capabilities{Drop: []core.Capability{"ALL"}},
			}, worker.SecurityContext)
		})
	}
}

func TestTheOptionalPoolDiffersOnlyByWhatItsBrowserNeeds(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("..")))
	file := filepath.Join(dir, "kustomization.yaml")
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(file, bytes.Replace(text, []byte("# - render.yaml"), []byte("- render.yaml"), 1), 0o600))

	m := renderIn(t, dir)
	require.Contains(t, m.pools, "render")
	assert.Equal(t, []string{"render"}, m.selectedBy(t, m.pools["render"].Spec.Selector))
	drawing, reading := m.pools["render"].Spec.Template.Spec.Containers[0], m.pools["page"].Spec.Template.Spec.Containers[0]
	assert.Equal(t, "registry.example.com/refleet-browser:1", drawing.Image)
	assert.Equal(t, "registry.example.com/refleet:1", reading.Image)
	assert.Equal(t, reading.Env, drawing.Env)
	assert.Equal(t, "/tmp", drawing.VolumeMounts[0].MountPath)
	reading.SecurityContext.SeccompProfile = &core.SeccompProfile{Type: core.SeccompProfileTypeUnconfined}
	assert.Equal(t, reading.SecurityContext, drawing.SecurityContext)
}
