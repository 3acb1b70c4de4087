package io.github.redisscripts.sample.wallet;

import io.github.redisscripts.Receipt;
import io.github.redisscripts.RequestIdReusedException;
import io.github.redisscripts.StoredOutcome;
import io.github.redisscripts.sample.Id;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping("/wallets/{user}")
class WalletController {

    private final Wallets wallets;

    WalletController(Wallets wallets) {
        this.wallets = wallets;
    }

    @GetMapping
    Balance show(@PathVariable @Id String user) {
        return new Balance(wallets.balance(user));
    }

    @PostMapping("/deposits")
    Balance deposit(@PathVariable @Id String user, @RequestParam @Positive int cents) {
        return new Balance(wallets.deposit(user, cents));
    }

    /** A client that gets no answer sends the same request again, and gets the first outcome. */
    @PostMapping("/transfers")
    ResponseEntity<Balance> transfer(
            @RequestHeader("Idempotency-Key") @Size(min = 1, max = 255) String idempotencyKey,
            @PathVariable @Id String user,
            @RequestParam @Id String to,
            @RequestParam @Positive int cents) {
        Receipt<Long> left = wallets.transfer(idempotencyKey, user, to, cents);
        ResponseEntity.BodyBuilder response = ResponseEntity.ok();
        if (left.replayed()) {
            response.header("Idempotent-Replayed", "true");
        }
        return response.body(new Balance(left.value()));
    }

    /** Tells support staff what became of a transfer, without running it. */
    @GetMapping("/transfers")
    Balance lookUp(
            @RequestHeader("Idempotency-Key") @Size(min = 1, max = 255) String idempotencyKey,
            @PathVariable @Id String user) {
        return new Balance(find(idempotencyKey, user).get());
    }

    /** Lets a transfer that was refused for lack of funds be sent again. Only that refusal is ever deleted. */
    @DeleteMapping("/transfers")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void forgetRefusal(
            @RequestHeader("Idempotency-Key") @Size(min = 1, max = 255) String idempotencyKey,
            @PathVariable @Id String user) {
        StoredOutcome<Long> first = find(idempotencyKey, user);
        if (!(first.failure().orElse(null) instanceof Wallets.InsufficientFundsException)) {
            throw new ResponseStatusException(HttpStatus.CONFLICT, "The transfer was not refused for lack of funds.");
        }
        first.forget();
    }

    private StoredOutcome<Long> find(String idempotencyKey, String user) {
        return wallets.findTransfer(idempotencyKey, user)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "The transfer has no receipt."));
    }

    @ExceptionHandler(Wallets.InsufficientFundsException.class)
    ProblemDetail insufficientFunds() {
        return ProblemDetail.forStatusAndDetail(HttpStatus.CONFLICT, "The wallet does not hold that much.");
    }

    @ExceptionHandler(RequestIdReusedException.class)
    ProblemDetail keyReused() {
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.UNPROCESSABLE_CONTENT, "The Idempotency-Key was used for another transfer.");
    }

    record Balance(long cents) {}
}
