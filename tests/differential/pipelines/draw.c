/* Draws with pipelines on the first Vulkan device, and writes each one's pixels to standard output:
 * `draw A.vert.spv,A.frag.spv B.vert.spv,B.geom.spv,B.frag.spv ...`.
 *
 * Vertex attributes, push constants and the uniform buffers of set 0 all read one fixed series of
 * floats.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define REQUIRE(condition) \
  if (!(condition)) fputs("failed: " #condition "\n", stderr), exit(1)
#define CHECK(call) REQUIRE(call == VK_SUCCESS)

enum { SIDE = 16, PIXEL_BYTES = SIDE * SIDE * 16, DATA_BYTES = 16384, SLOTS = 12, VERTICES = 24 };
static const VkFormat FORMAT = VK_FORMAT_R32G32B32A32_SFLOAT;
static const VkRect2D AREA = {.extent = {SIDE, SIDE}};
static const VkImageSubresourceRange WHOLE = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
/* In the order of their stages' bits. */
static const char *const SUFFIXES[] = {".vert.", ".tesc.", ".tese.", ".geom.", ".frag."};

static VkDevice device;
static VkQueue queue;
static VkCommandBuffer commands;
static VkBuffer buffer; /* The data, and then the pixels. */
static VkImage image;
static VkImageView view;
static VkPipelineLayout layout;
static VkDescriptorSet set;
static float *data;

static void open_device(void) {
  VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
  VkInstance instance;
  VkPhysicalDevice physical;
  CHECK(vkCreateInstance(
      &(VkInstanceCreateInfo){TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application}, NULL,
      &instance));
  CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
  VkPhysicalDeviceVulkan13Features v13 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES)};
  VkPhysicalDeviceFeatures2 features = {TYPE(PHYSICAL_DEVICE_FEATURES_2), &v13};
  vkGetPhysicalDeviceFeatures2(physical, &features);
  VkDeviceQueueCreateInfo one_queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                       .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO), &features, .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &one_queue};
  CHECK(vkCreateDevice(physical, &info, NULL, &device));
  vkGetDeviceQueue(device, 0, 0, &queue);
  VkCommandPoolCreateInfo pool = {TYPE(COMMAND_POOL_CREATE_INFO),
                                  .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
  VkCommandBufferAllocateInfo one = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandBufferCount = 1};
  CHECK(vkCreateCommandPool(device, &pool, NULL, &one.commandPool));
  CHECK(vkAllocateCommandBuffers(device, &one, &commands));
}

/* Lavapipe has one type of memory, which the host sees coherently. */
static VkDeviceMemory allocate(VkDeviceSize size) {
  VkDeviceMemory memory;
  VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = size};
  CHECK(vkAllocateMemory(device, &info, NULL, &memory));
  return memory;
}

static void create_resources(void) {
  VkBufferCreateInfo buffer_info = {
      TYPE(BUFFER_CREATE_INFO), .size = DATA_BYTES + PIXEL_BYTES,
      .usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
               VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  VkDeviceMemory memory = allocate(buffer_info.size);
  CHECK(vkCreateBuffer(device, &buffer_info, NULL, &buffer));
  CHECK(vkBindBufferMemory(device, buffer, memory, 0));
  CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&data));
  /* Each fourth is 1, so that any attribute will do as a position. */
  for (uint32_t i = 0, state = 1; i < DATA_BYTES / 4; i++) {
    state = state * 1664525 + 1013904223;
    data[i] = i % 4 == 3 ? 1 : (state >> 16) / 32768.0f - 1;
  }

  VkImageCreateInfo image_info = {
      TYPE(IMAGE_CREATE_INFO), .imageType = VK_IMAGE_TYPE_2D, .format = FORMAT,
      .extent = {SIDE, SIDE, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = 1,
      .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
  VkMemoryRequirements needs;
  CHECK(vkCreateImage(device, &image_info, NULL, &image));
  vkGetImageMemoryRequirements(device, image, &needs);
  CHECK(vkBindImageMemory(device, image, allocate(needs.size), 0));
  VkImageViewCreateInfo view_info = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = image, .format = FORMAT,
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D, .subresourceRange = WHOLE};
  CHECK(vkCreateImageView(device, &view_info, NULL, &view));

  const VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  VkDescriptorSetLayoutBinding bindings[SLOTS];
  for (uint32_t i = 0; i < SLOTS; i++)
    bindings[i] = (VkDescriptorSetLayoutBinding){i, type, 1, VK_SHADER_STAGE_ALL};
  VkDescriptorSetLayoutCreateInfo set_info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                              .bindingCount = SLOTS, .pBindings = bindings};
  VkDescriptorSetLayout set_layout;
  CHECK(vkCreateDescriptorSetLayout(device, &set_info, NULL, &set_layout));
  VkPipelineLayoutCreateInfo layout_info = {
      TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1, .pSetLayouts = &set_layout,
      .pushConstantRangeCount = 1,
      .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, 128}};
  CHECK(vkCreatePipelineLayout(device, &layout_info, NULL, &layout));
  VkDescriptorPoolCreateInfo pool = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1,
                                     .poolSizeCount = 1,
                                     .pPoolSizes = &(VkDescriptorPoolSize){type, SLOTS}};
  VkDescriptorSetAllocateInfo one = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorSetCount = 1,
                                     .pSetLayouts = &set_layout};
  CHECK(vkCreateDescriptorPool(device, &pool, NULL, &one.descriptorPool));
  CHECK(vkAllocateDescriptorSets(device, &one, &set));
  for (uint32_t i = 0; i < SLOTS; i++) {
    VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), .dstSet = set, .dstBinding = i,
                                  .descriptorCount = 1, .descriptorType = type,
                                  .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, DATA_BYTES}};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
  }
}

static VkPipelineShaderStageCreateInfo read_stage(const char *path) {
  static uint32_t code[1 << 20];
  VkPipelineShaderStageCreateInfo stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .pName = "main"};
  for (int bit = 0; bit < 5; bit++)
    if (strstr(path, SUFFIXES[bit])) stage.stage = 1 << bit;
  FILE *file = fopen(path, "rb");
  REQUIRE(file && stage.stage);
  VkShaderModuleCreateInfo info = {TYPE(SHADER_MODULE_CREATE_INFO), .pCode = code,
                                   .codeSize = fread(code, 1, sizeof code, file)};
  fclose(file);
  CHECK(vkCreateShaderModule(device, &info, NULL, &stage.module));
  return stage;
}

static VkPipeline create_pipeline(char *paths) {
  VkPipelineShaderStageCreateInfo stages[5];
  uint32_t count = 0, has_patches = strstr(paths, ".tese.") != NULL;
  for (char *path = strtok(paths, ","); path && count < 5; path = strtok(NULL, ","))
    stages[count++] = read_stage(path);
  VkVertexInputAttributeDescription attributes[SLOTS];
  for (uint32_t i = 0; i < SLOTS; i++)
    attributes[i] = (VkVertexInputAttributeDescription){i, 0, FORMAT, 16 * i};
  VkGraphicsPipelineCreateInfo info = {
      TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
      &(VkPipelineRenderingCreateInfo){TYPE(PIPELINE_RENDERING_CREATE_INFO),
                                       .colorAttachmentCount = 1, .pColorAttachmentFormats = &FORMAT},
      .stageCount = count, .pStages = stages, .layout = layout,
      .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){
          TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO), .vertexBindingDescriptionCount = 1,
          &(VkVertexInputBindingDescription){0, 16 * SLOTS}, SLOTS, attributes},
      .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
          TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
          .topology = has_patches ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST
                                  : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
      .pTessellationState = &(VkPipelineTessellationStateCreateInfo){
          TYPE(PIPELINE_TESSELLATION_STATE_CREATE_INFO), .patchControlPoints = 3},
      .pViewportState = &(VkPipelineViewportStateCreateInfo){
          TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1,
          &(VkViewport){0, 0, SIDE, SIDE, 0, 1}, 1, &AREA},
      .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
          TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .depthClampEnable = 1, .lineWidth = 1},
      .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
          TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), .rasterizationSamples = 1},
      .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
          TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1,
          &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 15}}};
  VkPipeline pipeline;
  CHECK(vkCreateGraphicsPipelines(device, NULL, 1, &info, NULL, &pipeline));
  return pipeline;
}

static void wait_for_image(VkImageLayout before) {
  VkImageMemoryBarrier barrier = {
      TYPE(IMAGE_MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT, .oldLayout = before,
      .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = image, .subresourceRange = WHOLE};
  const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  vkCmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static void draw(VkPipeline pipeline) {
  VkRenderingAttachmentInfo target = {TYPE(RENDERING_ATTACHMENT_INFO), .imageView = view,
                                      .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                      .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
  VkRenderingInfo rendering = {TYPE(RENDERING_INFO), .renderArea = AREA, .layerCount = 1,
                               .colorAttachmentCount = 1, .pColorAttachments = &target};
  VkBufferImageCopy copy = {DATA_BYTES, .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                            .imageExtent = {SIDE, SIDE, 1}};
  CHECK(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
  wait_for_image(VK_IMAGE_LAYOUT_UNDEFINED);
  vkCmdBeginRendering(commands, &rendering);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0, NULL);
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, 128, data);
  vkCmdBindVertexBuffers(commands, 0, 1, &buffer, &(VkDeviceSize){0});
  vkCmdDraw(commands, VERTICES, 1, 0, 0);
  vkCmdEndRendering(commands);
  wait_for_image(VK_IMAGE_LAYOUT_GENERAL);
  vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_GENERAL, buffer, 1, &copy);
  CHECK(vkEndCommandBuffer(commands));
  VkSubmitInfo submission = {TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands};
  CHECK(vkQueueSubmit(queue, 1, &submission, NULL));
  CHECK(vkQueueWaitIdle(queue));
}

int main(int count, char **arguments) {
  open_device();
  create_resources();
  for (int i = 1; i < count; i++) {
    VkPipeline pipeline = create_pipeline(arguments[i]);
    draw(pipeline);
    fwrite((char *)data + DATA_BYTES, 1, PIXEL_BYTES, stdout);
    vkDestroyPipeline(device, pipeline, NULL);
  }
}
