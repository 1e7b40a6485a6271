package ingot.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;

/**
 * Turns output that was meant for a terminal into plain lines of text. The output may arrive in pieces that are cut
 * anywhere.
 */
public final class ConsoleText {
    private static final char ESC = 0x1b;
    private static final char BELL = 0x07;

    private enum State {
        TEXT,
        ESCAPE,
        CONTROL_SEQUENCE,
        /** Inside a string that is not for display, such as a window title. */
        CONTROL_STRING
    }

    private final CharsetDecoder decoder = UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE);
    private ByteBuffer undecoded = ByteBuffer.allocate(0);
    private State state = State.TEXT;
    private boolean lineBegun;
    /**
     * Whether the line was ended by something other than a line feed. If a line feed follows, it adds no empty line.
     */
    private boolean endedEarly;

    public String strip(byte[] piece) {
        undecoded = ByteBuffer.allocate(undecoded.remaining() + piece.length)
                .put(undecoded)
                .put(piece)
                .flip();
        CharBuffer decoded = CharBuffer.allocate(undecoded.remaining());
        decoder.decode(undecoded, decoded, false);
        return strip(decoded.flip());
    }

    String strip(CharSequence piece) {
        StringBuilder out = new StringBuilder();
        piece.codePoints().forEach(c -> state = next(c, out));
        return out.toString();
    }

    private State next(int c, StringBuilder out) {
        if (c == ESC) return State.ESCAPE;
        // A line feed ends any escape sequence, so that noise on the serial line swallows little text.
        if (c == '\n') return text(c, out);
        return switch (state) {
            case TEXT -> text(c, out);
            case ESCAPE -> {
                if (c == '[') yield State.CONTROL_SEQUENCE;
                if ("]PX^_".indexOf(c) >= 0) yield State.CONTROL_STRING;
                yield c >= ' ' && c <= '/' ? State.ESCAPE : State.TEXT;
            }
            case CONTROL_SEQUENCE -> {
                // Firmware draws its screens by moving the cursor, so a move ends the line.
                if (c == 'H' || c == 'f') endLine(out);
                yield c < '@' ? State.CONTROL_SEQUENCE : State.TEXT;
            }
            case CONTROL_STRING -> c == BELL ? State.TEXT : State.CONTROL_STRING;
        };
    }

    private State text(int c, StringBuilder out) {
        if (c == '\r') {
            endLine(out);
        } else if (c == '\n') {
            if (!endedEarly) out.append('\n');
            lineBegun = false;
            endedEarly = false;
        } else if (c == '\t' || isPrintable(c)) {
            out.appendCodePoint(c);
            lineBegun = true;
            endedEarly = false;
        }
        return State.TEXT;
    }

    private void endLine(StringBuilder out) {
        if (!lineBegun) return;
        out.append('\n');
        lineBegun = false;
        endedEarly = true;
    }

    private static boolean isPrintable(int c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> false;
            default -> true;
        };
    }
}
