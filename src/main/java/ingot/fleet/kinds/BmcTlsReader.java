package ingot.fleet.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.fleet.BmcSpec.Trust;
import ingot.fleet.SourceLocation;
import ingot.fleet.source.RevisionFiles;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Values;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.HashMap;
import java.util.Map;

/** Reads {@code bmc.tls}. Each file of certificate authorities is parsed once, however many hosts name it. */
public final class BmcTlsReader {
    private final RevisionFiles sources;
    private final Map<String, Boolean> isCertificateFile = new HashMap<>();

    public BmcTlsReader(RevisionFiles sources) {
        this.sources = sources;
    }

    Trust of(Values bmc, DocumentProblems problems) {
        Values tls = bmc.section(HostFields.TLS);
        String fingerprint = tls.get(HostFields.FINGERPRINT);
        String ca = tls.get(HostFields.CA);
        boolean insecure = tls.get(HostFields.INSECURE, false);
        if ((fingerprint != null && ca != null) || (insecure && (fingerprint != null || ca != null))) {
            problems.error(tls.place(), "bmc.tls takes only one of fingerprint, ca and insecure; remove the others");
        } else if (fingerprint != null) {
            return new Trust.Fingerprint(fingerprint);
        } else if (insecure) {
            return new Trust.Insecure();
        } else if (ca != null) {
            SourceLocation place = tls.placeOf(HostFields.CA);
            try {
                return authority(sources.named(place.file(), ca));
            } catch (InvalidValue e) {
                problems.error(place, "the file in bmc.tls.ca " + e.why);
            }
        }
        return new Trust.SystemStore();
    }

    private Trust authority(RevisionFiles.Named file) {
        if (!isCertificateFile.computeIfAbsent(file.path(), path -> parses(file.text()))) {
            throw new InvalidValue("is not a PEM certificate; put only the authority's certificates in " + file.path());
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
