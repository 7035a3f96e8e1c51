openapi: 3.0.3
info: {title: An invented shop, version: "1"}
paths:
  /orders/{order_id}:
    parameters: [{$ref: "#/components/parameters/order"}]
    get:
      operationId: get_order
      summary: Look up an order.
      responses: {"200": {description: The order.}}
  /orders/{order_id}/cancellation:
    parameters: [{$ref: "#/components/parameters/order"}]
    post:
      operationId: cancel_order
      summary: Cancel an order.
      responses: {"200": {description: It is cancelled.}}
  /orders/{order_id}/refunds:
    parameters: [{$ref: "#/components/parameters/order"}]
    post:
      operationId: refund_order
      summary: Refund part of an order.
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {amount: {type: number}}, required: [amount]}
      responses: {"200": {description: It is refunded.}}
components:
  parameters:
    order: {name: order_id, in: path, required: true, description: The order number., schema: {type: string}}
