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

/** Encrypts and decrypts armored age files, for X25519 recipients. */
public final class Age {
    private static final String BEGIN = "-----BEGIN AGE ENCRYPTED FILE-----";
    private static final String END = "-----END AGE ENCRYPTED FILE-----";

    private Age() {}

    /**
     * Reports why a file can't be encrypted or decrypted. The message is a clause such as "it is damaged", which
     * follows the caller's words for the file, and quotes none of its content.
     */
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
                // The recipient is not quoted, since it may be a private key that was pasted by mistake.
                throw new Failure("one of the recipients is not an age public key");
            }
        }
        var encrypted = new ByteArrayOutputStream();
        try (OutputStream out = Channels.newOutputStream(
                new StandardEncryptingChannelFactory().newEncryptingChannel(Channels.newChannel(encrypted), writers))) {
            out.write(plain);
        } catch (GeneralSecurityException | IOException e) {
            throw new Failure("one of the recipients can't be encrypted to");
        }
        String body = Base64.getMimeEncoder(64, "\n".getBytes(US_ASCII)).encodeToString(encrypted.toByteArray());
        return BEGIN + "\n" + body + "\n" + END + "\n";
    }

    /**
     * Decrypts a file. The armor is removed here and not by the library, so that line ends, a byte order mark or
     * indentation from an editor do no harm.
     */
    public static byte[] decrypt(String armored, Key key) throws Failure {
        int begin = armored.indexOf(BEGIN);
        int end = armored.indexOf(END);
        if (begin < 0) throw new Failure("it is not an armored age file");
        if (end < begin + BEGIN.length()) throw new Failure("it is cut short");
        try {
            byte[] encrypted = Base64.getMimeDecoder().decode(armored.substring(begin + BEGIN.length(), end));
            var reader = X25519RecipientStanzaReaderFactory.newRecipientStanzaReader(key.identity());
            try (InputStream in = Channels.newInputStream(new StandardDecryptingChannelFactory()
                    .newDecryptingChannel(Channels.newChannel(new ByteArrayInputStream(encrypted)), List.of(reader)))) {
                return in.readAllBytes();
            }
        } catch (UnsupportedRecipientStanzaException e) {
            throw new Failure("it was not encrypted to the key " + key.recipient(), true);
        } catch (GeneralSecurityException | IOException | RuntimeException e) {
            throw new Failure("it is damaged");
        }
    }
}
