package ingot.reconcile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.secrets.Key;
import ingot.secrets.RealSops;
import ingot.secrets.Secrets.Lookup;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("outside")
class RealSopsTest extends WithSecrets {
    private static final String VALUES = "age: US, encrypted_regex: '^(data|stringData)$'";
    private static final String HEAD = "apiVersion: v1\nkind: Secret\nmetadata: {name: bmc}\n";
    private static final String LOGIN = HEAD + "stringData: {username: operator, password: horse}\n";
    private static final String AWKWARD = """
            # Above all.
            apiVersion: v1
            kind: Secret # Beside a value.
            metadata:
              name: bmc
              annotations:
                note_unencrypted: for all to read
                kinds_unencrypted: &kinds [1, -2, 0x1f, 017, 1_000, 1.50, 1e6, 1e21, 2e23, 1e-7, .inf, -.inf, .nan, true, False,
                  yes, ~, "", "1.0", "null", nULL, tRUE, 2001-02-03, 2001-02-03T04:05:06.70+01:00, {a: b}, [], "a\\tb ", é🙂]
                again: *kinds
              finalizers:
                # In a list.
                - one
                - two # Beside an item.
            immutable: true
            data:
              username: b3BlcmF0b3IK
              password: aGlkZGVu
              wrapped: |
                bG9uZyB2
                YWx1ZQ==
            stringData:
              # Above a key.
              password: ' hörse: #"🙂" '
              kubeconfig: |
                a: b

                ---
                  c: d
              dos: "a\\r\\nb\\r\\n"
              "odd:key": x
              empty: ""
              nothing:
            ---
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: bmc}
            data: {a: b}
            ---
            apiVersion: v1
            kind: Secret
            metadata: {name: second}
            stringData: {username: u, password: p}
            """;

    private String encrypt(String rule, String plain) throws IOException {
        String keys = rule.replace("THEM", Key.generate().recipient()).replace("US", KEY.recipient());
        return RealSops.encrypt(dir, keys, plain);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "age: US",
                VALUES,
                "age: US, mac_only_encrypted: true",
                VALUES + ", mac_only_encrypted: true",
                "age: US, unencrypted_regex: '^(apiVersion|kind|metadata)$'",
                "age: US, unencrypted_suffix: tions",
                "age: US, encrypted_suffix: ata",
                "age: 'THEM,US'",
                "key_groups: [{age: [THEM, US]}]"
            })
    void opensWhatSopsEncrypts(String rule) throws IOException {
        commit("a.yaml", encrypt(rule, AWKWARD));
        assertEquals(List.of(), problems());
        assertEquals(Lookup.Found.of("u", "p", "").fromGit(), cache.credentials("second"));
        assertEquals(
                Map.of(
                        "username", "operator",
                        "password", " hörse: #\"🙂\" ",
                        "wrapped", "long value",
                        "kubeconfig", "a: b\n\n---\n  c: d",
                        "dos", "a\r\nb",
                        "odd:key", "x",
                        "empty", ""),
                cache.contents("bmc").files());
    }

    @Test
    void aFileFromWindowsOpens() throws IOException {
        String encrypted = encrypt(VALUES, "\uFEFF" + LOGIN.replace("\n", "\r\n"));
        commit("a.yaml", "\uFEFF" + encrypted.replace("\n", "\r\n"));
        assertEquals(Lookup.Found.of("operator", "horse", "").fromGit(), cache.credentials("bmc"));
    }

    @Test
    void valuesThatAreNotTextAreTakenAsSopsPrintsThemWithAWarning() throws IOException {
        commit("a.yaml", encrypt(VALUES, HEAD + "stringData: {a: 12345678, b: 0123, c: 1.10, d: true, e: 2001-02-03}"));
        assertEquals(
                Map.of("a", "12345678", "b", "83", "c", "1.1", "d", "true", "e", "2001-02-03T00:00:00Z"),
                cache.contents("bmc").files());
        assertEquals(5, problems().size());
        assertTrue(problems().get(1).startsWith("a.yaml:7: warning: sops took 'b' for a number"), problems()::toString);
    }

    @Test
    void aKeyThatIsMarkedUnencryptedIsPassedOver() throws IOException {
        String encrypted = encrypt("age: US", HEAD + "stringData: {token: horse, note_unencrypted: hello}");
        commit("a.yaml", encrypted);
        assertEquals(Map.of("token", "horse"), cache.contents("bmc").files());
        commit("a.yaml", encrypted.replace("hello", "bye"));
        assertRefused("bmc", "a.yaml", "MAC");
    }

    @ParameterizedTest
    @ValueSource(strings = {"encrypted_regex: '^data$'", "encrypted_regex: '^username$'", "unencrypted_suffix: word"})
    void whatSopsLeftInPlainTextIsRefused(String rule) throws IOException {
        commit("a.yaml", encrypt("age: US, " + rule, LOGIN));
        assertRefused("bmc", "a.yaml", "plain-text");
        assertTrue(problems().get(0).startsWith("a.yaml:1: a plain-text Secret is refused"));
    }

    @Test
    void aKeyThatIsSplitAmongGroupsIsRefused() throws IOException {
        commit("a.yaml", encrypt("key_groups: [{age: [US]}, {age: [THEM]}], encrypted_regex: Data", LOGIN));
        assertRefused("bmc", "a.yaml", "Shamir");
        assertTrue(problems().get(0).startsWith("a.yaml:1: this Secret's key is split"));
    }

    @ParameterizedTest
    @ValueSource(strings = {VALUES, VALUES + ", mac_only_encrypted: true"})
    void valuesCannotBeMovedBetweenDocumentsNorADocumentDropped(String rule) throws IOException {
        String other = LOGIN.replace("bmc", "other").replace("horse", "other horse");
        String encrypted = encrypt(rule, LOGIN + "---\n" + other);
        commit("a.yaml", encrypted.replaceFirst("(?s)(password: ENC\\S*)(.*)(password: ENC\\S*)", "$3$2$1"));
        assertRefused("bmc", "a.yaml", "MAC");
        commit("a.yaml", encrypted.substring(0, encrypted.indexOf("\n---\n") + 1));
        assertRefused("bmc", "a.yaml", "MAC");
    }

    @Test
    void aBrokenSecretSaysWhatItLacks() throws IOException {
        commit("a.yaml", encrypt(VALUES, HEAD + "data: {username: b3A=, password: my horse!}"));
        assertRefused("bmc", "a.yaml", "data.password is not base64");
        commit("a.yaml", encrypt(VALUES, HEAD + "stringData: {kubeconfig: {token: horse}}"));
        assertRefused("bmc", "a.yaml", "must map keys to text");
        commit("a.yaml", encrypt(VALUES, HEAD + "stringData: {username: operator}"));
        assertEquals(new Lookup.Missing("The Secret 'bmc' in a.yaml has no password."), cache.credentials("bmc"));
    }
}
