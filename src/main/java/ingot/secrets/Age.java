package ingot.secrets;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.exceptionfactory.jagged.RecipientStanzaWriter;
import com.exceptionfactory.jagged.UnsupportedRecipientStanzaException;
import com.exceptionfactory.jagged.framework.stream.StandardDecryptingChannelFactory;
import com.exceptionfactory.jagged.framework.stream.StandardEncryptingChannelFactory;
import com.exceptionfactory.jagged.x25519.X25519RecipientStanzaReaderFactory;
import com.exceptionfactory.jagged.x25519.X25519RecipientStanzaWriterFactory;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;

/** Armored age files, for X25519 recipients. */
public final class Age {
    private static final String BEGIN = "-----BEGIN AGE ENCRYPTED FILE-----";
    private static final String END = "-----END AGE ENCRYPTED FILE-----";

    private Age() {}

    /** The message is a clause that quotes nothing of the file, such as "it is damaged". */
    public static final class Failure extends Exception {
        final boolean otherKey;

        Failure(String why) {
            this(why, false);
        }

        Failure(String why, boolean otherKey) {
            super(why);
            this.otherKey = otherKey;
        }
    }

    public static String encrypt(byte[] plain, List<String> recipients) throws Failure {
        List<RecipientStanzaWriter> writers = new ArrayList<>();
        for (String recipient : new LinkedHashSet<>(recipients)) {
            try {
                writers.add(X25519RecipientStanzaWriterFactory.newRecipientStanzaWriter(recipient));
            } catch (GeneralSecurityException | IllegalArgumentException e) {
                // Not quoted: it may be an identity, pasted by mistake.
                throw new Failure("one of the recipients is not an age public key");
            }
        }
        var sealed = new ByteArrayOutputStream();
        try (OutputStream out = Channels.newOutputStream(
                new StandardEncryptingChannelFactory().newEncryptingChannel(Channels.newChannel(sealed), writers))) {
            out.write(plain);
        } catch (GeneralSecurityException | IOException e) {
            throw new Failure("one of the recipients can't be encrypted to");
        }
        String body = Base64.getMimeEncoder(64, "\n".getBytes(US_ASCII)).encodeToString(sealed.toByteArray());
        return BEGIN + "\n" + body + "\n" + END + "\n";
    }

    /** The armor is taken off here, so that an editor's line ends, mark or indentation do no harm. */
    public static byte[] decrypt(String armored, Key key) throws Failure {
        int begin = armored.indexOf(BEGIN);
        int end = armored.indexOf(END);
        if (begin < 0) throw new Failure("it is not an armored age file");
        if (end < begin + BEGIN.length()) throw new Failure("it is cut short");
        try {
            byte[] sealed = Base64.getMimeDecoder().decode(armored.substring(begin + BEGIN.length(), end));
            var reader = X25519RecipientStanzaReaderFactory.newRecipientStanzaReader(key.identity());
            try (InputStream in = Channels.newInputStream(new StandardDecryptingChannelFactory()
                    .newDecryptingChannel(Channels.newChannel(new ByteArrayInputStream(sealed)), List.of(reader)))) {
                return in.readAllBytes();
            }
        } catch (UnsupportedRecipientStanzaException e) {
            throw new Failure("it was not encrypted to the key " + key.recipient(), true);
        } catch (GeneralSecurityException | IOException | RuntimeException e) {
            throw new Failure("it is damaged");
        }
    }
}
