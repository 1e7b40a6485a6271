package ingot.boot.kubeadm;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

/** Runs the example's steps that install Kubernetes, with stand-ins for the mirrors and the package tools. */
class ExampleProfileTest {
    private static final String INSTALL = "/usr/local/sbin/install-kubernetes";

    /** Returns the text of each file that the example writes on a control-plane host, by its path. */
    private static Map<String, String> files() throws IOException {
        String text = Files.readString(Path.of("example-repo/profiles/kubernetes.cloud-config"))
                .replaceAll("\\{\\{[#/]controlPlane}}\n", "")
                .replaceAll("\\{\\{(\\w+)}}", "$1");
        Map<String, List<Map<String, String>>> config = new Yaml().load(text);
        return config.get("write_files").stream()
                .collect(Collectors.toMap(file -> file.get("path"), file -> file.get("content")));
    }

    @Test
    void theInstallOutlastsAMirrorThatFailsOnceAndBringsContainerdTwo(@TempDir Path dir) throws Exception {
        Map<String, String> files = files();
        String command = files.getOrDefault("/etc/systemd/system/install-kubernetes.service", "ExecStart=" + INSTALL)
                .replaceAll("(?s).*ExecStart=([^\n]*).*", "$1");
        var system = new StandInSystem(dir);
        for (String folder : List.of("etc/apt/sources.list.d", "etc/containerd", "var/lib"))
            Files.createDirectories(system.path(folder));
        system.write("etc/os-release", "VERSION_CODENAME=bookworm\n");
        for (String name : List.of("systemctl", "dpkg", "curl", "apt-mark", "touch"))
            system.program(name, "echo \"%s $*\" >>calls".formatted(name));
        system.program("apt-get", "[ -e failed ] || { : >failed && exit 100; }; echo \"apt-get $*\" >>calls");
        system.program("install-kubernetes", files.get(INSTALL).replaceAll("([ >\"])/(etc|var)/", "$1./$2/"));

        Process unit = system.start(command.replace(INSTALL, "install-kubernetes"), "");
        try {
            assertTrue(unit.waitFor(60, SECONDS));
        } finally {
            system.cutPower();
        }

        assertEquals(0, unit.exitValue(), system.read("console"));
        assertTrue(Files.exists(system.path("failed")));
        String calls = system.read("calls");
        assertTrue(calls.contains("containerd.io=2.*") && calls.contains("systemctl enable kubelet"), calls);
    }

    @Test
    void kubeVipIsNotTiedToALinkThatMayBePartOfABond() throws IOException {
        assertFalse(files().get("/etc/kube-vip/pod.yaml").contains("name: vip_interface"));
    }
}
