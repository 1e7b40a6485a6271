package ingot.bmc.ipmi;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.bmc.BmcException;
import ingot.bmc.PasswordRefusals;
import ingot.bmc.PasswordTrial;
import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Code;
import ingot.bmc.ipmi.wire.Command;
import ingot.bmc.ipmi.wire.Rakp;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;

/** Changes the password of the user that a driver logs in as, and checks that the new password works. */
final class UserPassword {
    private static final int THIS_CHANNEL = 0x0e;
    private static final int HIGHEST_USER = 0x3f;
    private static final int SHORT_FIELD = 16;
    private static final int LONG_FIELD_FLAG = 0x80;
    private static final int SET = 2;

    private final IpmiConnection connection;

    UserPassword(IpmiConnection connection) {
        this.connection = connection;
    }

    Future<Void> changeTo(String password) {
        if (password.getBytes(UTF_8).length > Rakp.MAX_PASSWORD) {
            throw refused("The new password is longer than the " + Rakp.MAX_PASSWORD + " bytes that IPMI allows.");
        }
        // The login settles for an operator's privilege if the BMC does not grant more at once.
        return connection
                .ask(Command.SET_SESSION_PRIVILEGE_LEVEL, IpmiLogin.ADMINISTRATOR)
                .compose(raised -> raised.has(0) ? findUser() : Future.failedFuture(PasswordRefusals.forbidden()))
                .compose(user -> change(user, password));
    }

    private Future<Integer> findUser() {
        return connection
                .ask(Command.GET_USER_ACCESS, THIS_CHANNEL, 1)
                .map(access -> access.has(1) ? access.data().getByte(0) & HIGHEST_USER : HIGHEST_USER)
                .compose(highest -> search(1, highest, new ArrayList<>()))
                .map(found -> {
                    if (found.isEmpty()) throw PasswordRefusals.noAccount();
                    if (found.size() == 1) return found.get(0);
                    throw refused("The BMC has several users of this name, so ingot can't tell which one to change.");
                });
    }

    /** Collects the users that have the login's name. BMCs answer for an empty slot with various errors. */
    private Future<List<Integer>> search(int user, int highest, List<Integer> found) {
        if (user > highest) return Future.succeededFuture(found);
        return connection.ask(Command.GET_USER_NAME, user).compose(reply -> {
            if (reply.code() == Code.INSUFFICIENT_PRIVILEGE) throw PasswordRefusals.forbidden();
            String name = reply.data().toString(UTF_8).split("\0", 2)[0];
            if (reply.has(1) && name.equals(connection.credentials().username())) found.add(user);
            return search(user + 1, highest, found);
        });
    }

    private Future<Void> change(int user, String password) {
        int repeats = connection.session().repeats();
        var trial = new PasswordTrial(() -> connection.tryLogin(password), this::keepAlive, () -> restore(user));
        return set(user, password)
                .compose(
                        reply -> {
                            if (reply.has(0)) return trial.verify(password, PasswordRefusals::unusable);
                            if (connection.session().repeats() == repeats) throw refusal(reply, password);
                            // A BMC that forbids the reuse of a password also refuses a repeated command whose first
                            // copy worked.
                            return trial.verify(password, restored -> refusal(reply, password));
                        },
                        // The command may never have arrived, so a refused login does not make this a refusal.
                        error -> BmcException.faultOf(error).kind() == Kind.SILENT
                                ? trial.verify(password, restored -> error)
                                : Future.failedFuture(error));
    }

    /** Pauses, and keeps the old session alive. It asks the session itself, since the connection would log in. */
    private Future<Void> keepAlive() {
        return connection
                .sharedSocket()
                .vertx()
                .timer(connection.timing().busyPause())
                .compose(paused -> connection
                        .session()
                        .ask(Command.GET_USER_ACCESS, Bytes.of(THIS_CHANNEL, 1), IpmiTiming.Patience.FULL))
                .mapEmpty();
    }

    private Future<Void> restore(int user) {
        if (!connection.session().isOpen()) return Future.failedFuture("The session has ended.");
        return set(user, connection.credentials().password())
                .compose(reply -> reply.has(0) ? Future.succeededFuture() : Future.failedFuture(reply.refusal()));
    }

    /** Uses the short field where the password fits, because not every BMC knows the long one. */
    private Future<IpmiReply> set(int user, String password) {
        byte[] bytes = password.getBytes(UTF_8);
        boolean fits = bytes.length <= SHORT_FIELD;
        int[] request = new int[2 + (fits ? SHORT_FIELD : Rakp.MAX_PASSWORD)];
        request[0] = fits ? user : user | LONG_FIELD_FLAG;
        request[1] = SET;
        for (int i = 0; i < bytes.length; i++) request[2 + i] = bytes[i];
        return connection.ask(Command.SET_USER_PASSWORD, request);
    }

    private static BmcException refusal(IpmiReply reply, String password) {
        if (reply.code() == Code.INSUFFICIENT_PRIVILEGE) return PasswordRefusals.forbidden();
        boolean tooLong = password.getBytes(UTF_8).length > SHORT_FIELD
                && (reply.code() == Code.INVALID_LENGTH || reply.code() == Code.LENGTH_EXCEEDED);
        String rule = tooLong ? "It may take only 16 bytes." : "IPMI does not tell the BMC's rule.";
        return refused("The BMC refused the new password with code 0x%02x. %s".formatted(reply.code(), rule));
    }

    private static BmcException refused(String detail) {
        return new BmcException(Kind.PASSWORD_REFUSED, detail);
    }
}
