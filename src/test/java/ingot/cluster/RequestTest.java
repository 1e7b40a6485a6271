package ingot.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.cluster.harness.Requests;
import ingot.cluster.pki.Keys;
import ingot.cluster.pki.SigningRequest;
import java.io.IOException;
import java.security.KeyPair;
import java.util.List;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.junit.jupiter.api.Test;

/** Tests how certificate signing requests are parsed. */
class RequestTest {
    private static final KeyPair KEY = Keys.p256();

    @Test
    void everyNameIsSeen() {
        Extension names = Requests.names(List.of(
                new GeneralName(GeneralName.dNSName, "a"),
                new GeneralName(GeneralName.iPAddress, "2001:db8:0:0:0:0:0:1"),
                new GeneralName(GeneralName.rfc822Name, "a@example.com")));
        assertEquals(
                new SigningRequest(
                        List.of("a", "b"), List.of("x", "y"), List.of("a"), List.of("2001:db8::1"), true, null),
                SigningRequest.parse(Requests.pem(KEY, "O=x,O=y+CN=a,CN=b", names)));
    }

    @Test
    void whatCannotBeBelievedHasAFlaw() throws IOException {
        String good = Requests.pem(KEY, "CN=a");
        var mixed = new KeyPair(KEY.getPublic(), Keys.p256().getPrivate());
        Extension authority = Extension.create(Extension.basicConstraints, true, new BasicConstraints(true));
        assertEquals("The request's signature is wrong.", flaw(Requests.pem(mixed, "CN=a")));
        assertEquals("The request asks to be a certificate authority.", flaw(Requests.pem(KEY, "CN=a", authority)));
        assertEquals(
                "The request's subject has more than a common name and an organisation.",
                flaw(Requests.pem(KEY, "CN=a,OU=b")));
        assertEquals("The request contains more than one PEM block.", flaw(good + good));
        assertEquals("The request can't be read as PKCS#10.", flaw(good.substring(0, 100)));
    }

    private static String flaw(String pem) {
        return SigningRequest.parse(pem).flaw();
    }
}
