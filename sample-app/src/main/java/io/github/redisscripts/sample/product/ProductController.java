package io.github.redisscripts.sample.product;

import io.github.redisscripts.sample.Id;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
class ProductController {

    private final Products products;

    ProductController(Products products) {
        this.products = products;
    }

    @PatchMapping("/products/{sku}")
    Described describe(
            @PathVariable @Id String sku,
            @RequestBody @Size(min = 1, max = 100) Map<@Id String, @NotNull @Size(max = 1_000) String> fields) {
        return new Described(products.describe(sku, fields));
    }

    @ExceptionHandler(Products.NotAHashException.class)
    ProblemDetail notAHash() {
        return ProblemDetail.forStatusAndDetail(HttpStatus.CONFLICT, "The product is stored in another form.");
    }

    record Described(long fields) {}
}
