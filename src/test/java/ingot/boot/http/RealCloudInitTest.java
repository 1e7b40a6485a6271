package ingot.boot.http;

import static ingot.fleet.harness.Repo.host;
import static ingot.fleet.harness.Repo.profile;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import ingot.boot.Order;
import ingot.boot.harness.FakeHosts;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.QuotedYaml;
import ingot.fleet.SecretValues;
import ingot.fleet.harness.Repo;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Gives the rendered user data to cloud-init's own code. The test needs root, and the Python of Debian's cloud-init
 * package under the name cloud-init-python.
 */
@Tag("outside")
class RealCloudInitTest {
    private static final String KEY = "ssh-ed25519 AAAA op@example.com";
    private static final String VALUE = "it's \"{{ 1 + 1 }}\": $x #é😀\n- b";

    @TempDir
    Path dir;

    /** Returns what cloud-init made of the template, after checking that ingot's own parts came through. */
    private JsonNode consume(String template) throws IOException {
        DesiredState state = new Repo()
                .with("n1.yaml", host(1, "vars: {v: " + QuotedYaml.quote(VALUE) + "}"))
                .with("debian.yaml", profile("userData: t\nsshKeys: [" + KEY + "]"))
                .with("t", template.replace("DIR", dir.toString()))
                .read();
        assertEquals(List.of(), state.problems());
        Host host = state.hosts().get("n1");
        Order.Write write =
                FakeHosts.write(host, state.profileOf(host), "a1", new SecretValues(Map.of("secrets.s.k", VALUE)));
        Files.writeString(
                dir.resolve("user-data"),
                FirstBootData.files(write, new Endpoint("192.0.2.9", 8081, "pin"))
                        .get("user-data"));
        Process python = new ProcessBuilder(
                        "unshare",
                        "--net",
                        "cloud-init-python",
                        "src/test/resources/ingot/boot/consume-user-data.py",
                        dir.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(python.getInputStream().readAllBytes(), UTF_8);
        assertTrue(output.startsWith("{"), output);
        JsonNode result = new ObjectMapper().readTree(output);
        assertEquals(
                List.of(),
                result.get("warnings")
                        .valueStream()
                        .filter(warning -> !warning.asText().startsWith("DEPRECATED"))
                        .toList());
        assertEquals("n1", result.at("/config/hostname").asText());
        assertTrue(Files.readString(dir.resolve("scripts/per-boot/00-ingot-call-home"))
                .contains("call booted"));
        return result;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#cloud-config\nmine: {{vars.v}}",
                "\uFEFF\r\n  \r\n#Cloud-Config\r\nmine: '{{secrets.s.k}}'\r\n",
                "\n## template: jinja\n#cloud-config\n{% if v1.distro == 'debian' %}\nmine: {{ secrets.s.k }}\n{% endif %}\na: {{ v1.distro }}",
                "#cloud-config-archive\n- type: text/cloud-config\n  content: |\n    mine: {{vars.v}}\n",
                "#cloud-config-archive\n- 'mine: {{secrets.s.k}}'",
                "Content-Type: multipart/mixed; boundary=\"ingot-part\"\nMIME-Version: 1.0\n\n--ingot-part\nContent-Type: text/cloud-config\n\n# é\nmine: {{vars.v}}\n--ingot-part--\n"
            })
    void aConfigInAnyFormGetsItsValue(String template) throws IOException {
        assertEquals(VALUE, consume(template).at("/config/mine").asText());
    }

    @Test
    void aBoothookRuns() throws IOException {
        consume("#cloud-boothook\n#!/bin/sh\nprintf %s {{secrets.s.k}} >DIR/hooked\n");
        assertEquals(VALUE, Files.readString(dir.resolve("hooked")));
    }

    @Test
    void aScriptAfterABlankLineCanBeRun() throws IOException {
        consume("\n#!/bin/sh\ndate\n");
        assertEquals("#!/bin/sh\ndate\n", Files.readString(dir.resolve("instance/scripts/profile")));
    }

    @Test
    void anIncludeIsFollowed() throws IOException {
        Files.writeString(dir.resolve("n1"), "#cloud-config\nusers: [{name: debian}]");
        JsonNode users = consume("#include\nfile://DIR/{{name}}\n").get("users");
        assertEquals("{\"default\":false}", users.get("debian").toString());
        assertEquals(KEY, users.at("/ingot/ssh_authorized_keys/0").asText());
    }

    @Test
    void theDefaultUserStaysIfAnyPartListsIt() throws IOException {
        JsonNode users = consume("#cloud-config-archive\n- 'users: [app]'\n- 'users: [default]'")
                .get("users");
        assertTrue(users.at("/debian/default").asBoolean());
    }

    @Test
    void theEncodedPartsOfAMessageKeepTheirNamesAndTheirWayOfMerging() throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(packed)) {
            gzip.write("#cloud-config\nlist: [a]".getBytes(UTF_8));
        }
        Base64.Encoder base64 = Base64.getEncoder();
        JsonNode result = consume("""
                From nobody Thu Jan  1 00:00:00 2026
                Content-Type: multipart/mixed; boundary="==1=="
                MIME-Version: 1.0

                --==1==
                Content-Type: application/x-gzip
                Content-Transfer-Encoding: base64

                %s
                --==1==
                Content-Type: text/cloud-config; charset="utf-8"
                Content-Transfer-Encoding: base64
                Merge-Type: list(append)+dict(no_replace,recurse_list)

                %s
                --==1==
                Content-Type: text/x-shellscript-per-once
                Content-Disposition: attachment;
                 filename="mine.sh"

                #!/bin/sh
                --==1==--
                """.formatted(
                        base64.encodeToString(packed.toByteArray()),
                        base64.encodeToString("list: ['{{name}}']\r\n".getBytes(UTF_8))));
        assertEquals("[\"a\",\"n1\"]", result.at("/config/list").toString());
        assertEquals("#!/bin/sh", Files.readString(dir.resolve("scripts/per-once/mine.sh")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "users: [{name: app}]",
                "users: []",
                "users: app",
                "users: {app: true}",
                "users: [default]\nallow_public_ssh_keys: false\nssh_authorized_keys: []"
            })
    void theProfilesKeysOpenALoginWhateverUsersSays(String config) throws IOException {
        JsonNode login = consume("#cloud-config\n" + config)
                .get("users")
                .valueStream()
                .filter(user -> user.has("ssh_authorized_keys"))
                .findFirst()
                .orElseThrow();
        assertEquals(KEY, login.at("/ssh_authorized_keys/0").asText());
        assertEquals("/bin/bash", login.get("shell").asText());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "## template: jinja\n"})
    void aListedUserWithTheDefaultUsersNameKeepsItsSettings(String firstLine) throws IOException {
        JsonNode users = consume(firstLine + "#cloud-config\nusers: [{name: debian, lock_passwd: false}]")
                .get("users");
        assertEquals(
                "{\"lock_passwd\":false,\"default\":false}", users.get("debian").toString());
        assertTrue(users.has("ingot"));
    }

    @Test
    void noAccountIsAddedBesideTheDefaultUser() throws IOException {
        JsonNode result = consume("#cloud-config\nusers: [default, {name: app}]");
        assertFalse(result.get("config").has("user"));
        assertEquals(2, result.get("users").size());
    }
}
