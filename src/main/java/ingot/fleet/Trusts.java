package ingot.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.fleet.BmcSpec.Trust;
import ingot.fleet.Schema.HostSpec;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.HashMap;
import java.util.Map;

/** Reads {@code bmc.tls}, and each authority's file once. */
final class Trusts {
    private final Sources sources;
    private final Map<String, Boolean> holdsCertificates = new HashMap<>();

    Trusts(Sources sources) {
        this.sources = sources;
    }

    Trust of(Values bmc, Findings findings) {
        Values tls = bmc.section(HostSpec.TLS);
        String fingerprint = tls.get(HostSpec.FINGERPRINT);
        String ca = tls.get(HostSpec.CA);
        boolean insecure = tls.get(HostSpec.INSECURE, false);
        if ((fingerprint != null && ca != null) || (insecure && (fingerprint != null || ca != null))) {
            findings.error(tls.place(), "bmc.tls takes only one of fingerprint, ca and insecure; remove the others");
        } else if (fingerprint != null) {
            return new Trust.Fingerprint(fingerprint);
        } else if (insecure) {
            return new Trust.Insecure();
        } else if (ca != null) {
            Place place = tls.placeOf(HostSpec.CA);
            try {
                return authority(sources.named(place.file(), ca));
            } catch (Refusal e) {
                findings.error(place, "the file in bmc.tls.ca " + e.why);
            }
        }
        return new Trust.SystemStore();
    }

    private Trust authority(Sources.Named file) {
        if (!holdsCertificates.computeIfAbsent(file.path(), path -> parses(file.text()))) {
            throw new Refusal("is not a PEM certificate; put only the authority's certificates in " + file.path());
        }
        return new Trust.Authority(file.text());
    }

    private static boolean parses(String pem) {
        try {
            return !CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))
                    .isEmpty();
        } catch (CertificateException e) {
            return false;
        }
    }
}
