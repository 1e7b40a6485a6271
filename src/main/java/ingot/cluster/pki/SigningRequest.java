package ingot.cluster.pki;

import io.netty.util.NetUtil;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1String;
import org.bouncycastle.asn1.pkcs.Attribute;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.AttributeTypeAndValue;
import org.bouncycastle.asn1.x500.RDN;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentVerifierProviderBuilder;
import org.bouncycastle.pkcs.PKCS10CertificationRequest;
import org.bouncycastle.pkcs.PKCSException;
import org.jspecify.annotations.Nullable;

/**
 * The subject and names that a PKCS#10 request asks for.
 *
 * @param flaw why the request must not be approved, or null. Anything that the cluster's signer might read differently
 *     from this class counts as a flaw
 */
public record SigningRequest(
        List<String> commonNames,
        List<String> organisations,
        List<String> dnsNames,
        List<String> addresses,
        boolean otherNames,
        @Nullable String flaw) {

    public static SigningRequest parse(String pem) {
        try (var parser = new PEMParser(new StringReader(pem))) {
            // Go skips a block that it finds malformed, so the cluster could sign the next block in place of this one.
            if (pem.indexOf("-----BEGIN") != pem.lastIndexOf("-----BEGIN"))
                return unread("The request contains more than one PEM block.");
            if (parser.readObject() instanceof PKCS10CertificationRequest request) return read(request);
        } catch (IOException | OperatorCreationException | PKCSException | RuntimeException e) {
            // The result below covers these cases too.
        }
        return unread("The request can't be read as PKCS#10.");
    }

    private static SigningRequest unread(String flaw) {
        return new SigningRequest(List.of(), List.of(), List.of(), List.of(), false, flaw);
    }

    private static SigningRequest read(PKCS10CertificationRequest request)
            throws IOException, OperatorCreationException, PKCSException {
        String flaw = null;
        List<String> commonNames = new ArrayList<>();
        List<String> organisations = new ArrayList<>();
        for (RDN part : request.getSubject().getRDNs()) {
            for (AttributeTypeAndValue value : part.getTypesAndValues()) {
                ASN1ObjectIdentifier type = value.getType();
                if (type.equals(BCStyle.CN)) commonNames.add(text(value.getValue()));
                else if (type.equals(BCStyle.O)) organisations.add(text(value.getValue()));
                else flaw = "The request's subject has more than a common name and an organisation.";
            }
        }
        List<String> dnsNames = new ArrayList<>();
        List<String> addresses = new ArrayList<>();
        boolean otherNames = false;
        for (Extensions extensions : extensions(request)) {
            BasicConstraints constraints = BasicConstraints.fromExtensions(extensions);
            if (constraints != null && constraints.isCA()) flaw = "The request asks to be a certificate authority.";
            GeneralNames names = GeneralNames.fromExtensions(extensions, Extension.subjectAlternativeName);
            if (names == null) continue;
            for (GeneralName name : names.getNames()) {
                switch (name.getTagNo()) {
                    case GeneralName.dNSName -> dnsNames.add(text(name.getName()));
                    case GeneralName.iPAddress ->
                        addresses.add(NetUtil.bytesToIpAddress(
                                ASN1OctetString.getInstance(name.getName()).getOctets()));
                    default -> otherNames = true;
                }
            }
        }
        var key = new JcaPEMKeyConverter().getPublicKey(request.getSubjectPublicKeyInfo());
        if (!request.isSignatureValid(new JcaContentVerifierProviderBuilder().build(key)))
            flaw = "The request's signature is wrong.";
        return new SigningRequest(
                List.copyOf(commonNames),
                List.copyOf(organisations),
                List.copyOf(dnsNames),
                List.copyOf(addresses),
                otherNames,
                flaw);
    }

    /** Returns every list of extensions in the request, because Go reads more than the first. */
    private static List<Extensions> extensions(PKCS10CertificationRequest request) {
        List<Extensions> all = new ArrayList<>();
        for (Attribute attribute : request.getAttributes(PKCSObjectIdentifiers.pkcs_9_at_extensionRequest)) {
            for (ASN1Encodable value : attribute.getAttributeValues()) all.add(Extensions.getInstance(value));
        }
        return all;
    }

    private static String text(ASN1Encodable value) {
        return ((ASN1String) value).getString();
    }
}
