package ingot.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.cli.CommandError;
import ingot.daemon.ConsoleSocket;
import ingot.daemon.ConsoleText;
import ingot.status.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Copies an input stream to a host's console, and the console's output to an output stream. */
final class ConsoleSession implements WebSocket.Listener {
    static final int NO_ESCAPE = -1;

    /**
     * When the input ends, the session waits for the host's reply until a second passes in silence, but no longer than
     * this.
     */
    private static final int LINGER_SECONDS = 5;

    private final OutputStream out;
    private final @Nullable ConsoleText filter;
    private final Consumer<String> notices;
    private final StringBuilder message = new StringBuilder();
    private final CompletableFuture<Boolean> opened = new CompletableFuture<>();
    /** Completes when the session ends, with the error message if it ended badly. */
    private final CompletableFuture<Optional<String>> ended = new CompletableFuture<>();

    private volatile boolean outputArrived;

    ConsoleSession(OutputStream out, boolean plain, Consumer<String> notices) {
        this.out = out;
        this.filter = plain ? new ConsoleText() : null;
        this.notices = notices;
    }

    /** Waits until the BMC has opened the console, and throws a {@link CommandError} if the console is refused. */
    void awaitOpen() {
        if (!opened.join()) awaitEnd();
    }

    /** Sends the input to the console until the escape key, the end of the input, or the output's reader leaves. */
    void run(WebSocket socket, InputStream in, int escape) {
        // A read of the keyboard can't be interrupted, so a thread of its own waits for keys.
        Thread keyboard = new Thread(() -> forward(socket, in, escape), "ingot-keyboard");
        keyboard.setDaemon(true);
        keyboard.start();
        awaitEnd();
    }

    private void awaitEnd() {
        Optional<String> problem = ended.join();
        if (problem.isPresent()) throw CommandError.problem(problem.get());
    }

    private void forward(WebSocket socket, InputStream in, int escape) {
        byte[] keys = new byte[1024];
        try {
            for (int count = in.read(keys); count >= 0; count = in.read(keys)) {
                int before = 0;
                while (before < count && Byte.toUnsignedInt(keys[before]) != escape) before++;
                if (before > 0)
                    socket.sendBinary(ByteBuffer.wrap(keys, 0, before), true).join();
                if (before < count) {
                    end(null);
                    return;
                }
            }
            linger();
            end(null);
        } catch (IOException e) {
            end("Can't read the input: " + e.getMessage());
        } catch (CompletionException e) {
            onError(socket, e);
        }
    }

    private void linger() {
        for (int second = 0; second < LINGER_SECONDS; second++) {
            outputArrived = false;
            ended.copy()
                    .completeOnTimeout(Optional.empty(), 1, TimeUnit.SECONDS)
                    .join();
            if (!outputArrived) return;
        }
    }

    @Override
    public @Nullable CompletionStage<?> onBinary(WebSocket socket, ByteBuffer data, boolean last) {
        outputArrived = true;
        byte[] bytes = new byte[data.remaining()];
        data.get(bytes);
        try {
            out.write(filter == null ? bytes : filter.strip(bytes).getBytes(UTF_8));
            out.flush();
            socket.request(1);
        } catch (IOException readerHasGone) {
            end(null);
        }
        return null;
    }

    @Override
    public @Nullable CompletionStage<?> onText(WebSocket socket, CharSequence data, boolean last) {
        message.append(data);
        if (last) {
            String whole = message.toString();
            message.setLength(0);
            String sentence = Text.plain(whole.substring(whole.indexOf(' ') + 1));
            if (whole.startsWith(ConsoleSocket.REFUSED)) end(sentence);
            else notices.accept(sentence);
            if (whole.startsWith(ConsoleSocket.OPEN)) opened.complete(true);
        }
        socket.request(1);
        return null;
    }

    @Override
    public @Nullable CompletionStage<?> onClose(WebSocket socket, int status, String reason) {
        end("The daemon has closed the console.");
        return null;
    }

    @Override
    public void onError(WebSocket socket, Throwable error) {
        end("The connection to the daemon is lost.");
    }

    private void end(@Nullable String problem) {
        ended.complete(Optional.ofNullable(problem));
        opened.complete(false);
    }
}
