//! DynamoDB itself. Knows nothing of designs.
